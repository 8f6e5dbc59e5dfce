// SPDX-License-Identifier: Apache-2.0
#include "oprt/profiler.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <thread>

#include "core/text.h"
#include "dispatch/invoke.h"
#include "oprt/error.h"
#include "testing/assertions.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

using std::chrono::milliseconds;

/// Takes 5 ms, or fails.
class Nap final : public Operator {
 public:
  explicit Nap(std::string_view name, bool fails = false) : Operator(name), fails_(fails) {}

  Types infer(const Types& /*inputs*/) const override { return {{{}, DType::float32}}; }

  void reference(const Call& call) const override {
    if (fails_) throw Error("sleepless");
    std::this_thread::sleep_for(milliseconds(5));
    call.writer().set(0, 0);
  }

 private:
  bool fails_;
};

std::string take_file(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  std::remove(path.c_str());
  return text.str();
}

std::string temporary_path() {
  return concat(testing::TempDir(), "oprt-trace-", getpid(), ".json");
}

class Profiling : public BackendTest {};

TEST_F(Profiling, TimesWhatIsCalledBetweenStartAndStop) {
  invoke<Nap>({}, "before");
  const auto began = std::chrono::steady_clock::now();
  start_profiler();
  const Tensor first = invoke<Nap>({}, "first");
  compose("whole", {}, [&] { return invoke<Nap>({first}, "part"); });
  const std::vector<ProfileEvent> events = stop_profiler();
  const auto elapsed = std::chrono::steady_clock::now() - began;

  ASSERT_EQ(events.size(), 2U);
  EXPECT_EQ(concat(events[0].name, "/", events[0].caller), "first/");
  EXPECT_EQ(concat(events[1].name, "/", events[1].caller), "part/whole");
  EXPECT_EQ(events[0].backend, Backend::reference) << "no back end has a kernel for it";
  EXPECT_GT(events[0].thread, 0);
  EXPECT_GE(events[0].duration, milliseconds(5));
  EXPECT_GE(events[1].start, events[0].start + events[0].duration);
  EXPECT_LE(events[1].start + events[1].duration, elapsed);
}

TEST_F(Profiling, NamesTheBackEndWhoseKernelRan) {
  const auto run = [](const Operator& op, const Call& call) {
    op.reference(call);
    return true;
  };
  const KernelSet kernels{.backend = Backend::cuda, .kernels = {{&typeid(Nap), run}}};
  const DispatchScope scope({.kernels = &kernels});
  start_profiler();
  invoke<Nap>({}, "nap");
  EXPECT_EQ(stop_profiler().at(0).backend, Backend::cuda);
}

TEST_F(Profiling, LeavesAnErrorWithItsTensor) {
  start_profiler();
  const Tensor failed = invoke<Nap>({}, "nap", true);
  EXPECT_TRUE(stop_profiler().empty());
  EXPECT_TRUE(fails_with([&] { failed.wait(); }, {"sleepless"}));
}

TEST_F(Profiling, RefusesToStartOrStopTwice) {
  start_profiler();
  EXPECT_TRUE(fails_with(start_profiler, {"recording already"}));
  stop_profiler();
  EXPECT_TRUE(fails_with(stop_profiler, {"not recording"}));
}

TEST(ChromeTrace, HoldsCompleteEventsInMicroseconds) {
  using std::chrono::nanoseconds;
  save_chrome_trace({{"relu", "", Backend::onednn, 7, nanoseconds(1500), nanoseconds(250)},
                     {"sum", "mean", Backend::reference, 8, milliseconds(2), milliseconds(1)}},
                    temporary_path());
  EXPECT_EQ(take_file(temporary_path()), concat(R"({"traceEvents": [
{"name": "relu", "cat": "onednn", "ph": "X", "ts": 1.5, "dur": 0.25, "pid": )",
                                                getpid(), R"(, "tid": 7},
{"name": "sum", "cat": "reference", "ph": "X", "ts": 2000, "dur": 1000, "pid": )",
                                                getpid(), R"(, "tid": 8, "args": {"in": "mean"}}
]}
)"));
}

TEST(ChromeTrace, NamesAFileThatCannotBeWritten) {
  const std::string path = temporary_path() + "/trace.json";
  EXPECT_TRUE(fails_with([&] { save_chrome_trace({}, path); }, {path, "No such file"}));
}

TEST(ProfilingDeathTest, TheVariableTracesAWholeProcess) {
  // The child starts this program anew, so it reads the variable.
  setenv("OPRT_PROFILE", temporary_path().c_str(), 1);
  EXPECT_EXIT((invoke<Nap>({}, "unread"), std::exit(0)), testing::ExitedWithCode(0), "");
  unsetenv("OPRT_PROFILE");
  EXPECT_TRUE(contains(take_file(temporary_path()), {R"({"name": "unread")"}));
}

}  // namespace
}  // namespace oprt::test
