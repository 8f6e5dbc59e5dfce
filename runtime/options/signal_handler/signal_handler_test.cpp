// SPDX-License-Identifier: Apache-2.0
#include <gtest/gtest.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <csignal>
#include <cstdlib>
#include <thread>

#include "dispatch/invoke.h"

namespace oprt::test {
namespace {

using testing::KilledBySignal;

class Faulty final : public Operator {
 public:
  explicit Faulty(void (*fault)()) : Operator("faulty"), fault_(fault) {}

  Types infer(const Types& /*inputs*/) const override { return {{{}, DType::float32}}; }
  void reference(const Call& /*call*/) const override { fault_(); }

 private:
  void (*fault_)();
};

void run(void (*fault)()) {
  invoke<Faulty>({}, fault).wait();
}

void write_to_a_locked_page() {
  *static_cast<volatile int*>(mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) = 1;
}

int recurse(int depth) {
  return depth < 0 ? 0 : recurse(depth + 1) + 1;
}

class SignalHandlerDeathTest : public testing::Test {
 protected:
  void SetUp() override {
    const rlimit no_core{};
    setrlimit(RLIMIT_CORE, &no_core);
  }
};

TEST_F(SignalHandlerDeathTest, NamesTheOperatorAndStartsTheStackAtTheFault) {
  EXPECT_EXIT(run(write_to_a_locked_page), KilledBySignal(SIGSEGV),
              "Fatal signal SIGSEGV in operator faulty\nStack trace:\n"
              "  #0 0x[0-9a-f]+ in [^\n]*(write_to_a_locked_page|\\?\\?).*oprt::execute");
}

TEST_F(SignalHandlerDeathTest, NamesThePublicFunctionToo) {
  EXPECT_EXIT(compose("whole", {}, [] { run(std::abort); }), KilledBySignal(SIGABRT),
              "Fatal signal SIGABRT in operator faulty of whole\nStack trace:");
}

TEST_F(SignalHandlerDeathTest, SurvivesAStackOverflow) {
  EXPECT_EXIT(run([] { recurse(0); }), KilledBySignal(SIGSEGV),
              "Fatal signal SIGSEGV in operator faulty\nStack trace:.*#50 ");
}

TEST_F(SignalHandlerDeathTest, NamesTheOperatorWhenItsHelperThreadCrashes) {
  EXPECT_EXIT(run([] { std::thread(write_to_a_locked_page).join(); }), KilledBySignal(SIGSEGV),
              "Fatal signal SIGSEGV while another thread ran operator faulty\n");
}

TEST_F(SignalHandlerDeathTest, BlamesNoOperatorThatHasFinished) {
  EXPECT_EXIT((run([] {}), std::raise(SIGBUS)), KilledBySignal(SIGBUS),
              "Fatal signal SIGBUS\nStack trace:");
}

}  // namespace
}  // namespace oprt::test
