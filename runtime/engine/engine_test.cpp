// SPDX-License-Identifier: Apache-2.0
#include "engine/engine.h"

#include <array>
#include <atomic>
#include <chrono>
#include <future>

#include "oprt/error.h"
#include "testing/assertions.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

VariablePtr variable() {
  return std::make_shared<Variable>();
}

Engine::Work throwing(const char* message) {
  return [message] { throw Error(message); };
}

/// Opens once. The time limit only turns a hang into a failure.
class Gate {
 public:
  void open() { promise_.set_value(); }
  bool wait() const {
    return opened_.wait_for(std::chrono::seconds(30)) == std::future_status::ready;
  }

 private:
  std::promise<void> promise_;
  std::shared_future<void> opened_ = promise_.get_future();
};

TEST(ThreadedEngine, PushReturnsBeforeTheWorkIsDone) {
  Gate gate;
  bool opened_after_push = false;
  Engine engine(1);
  engine.push([&] { opened_after_push = gate.wait(); }, {}, {});
  gate.open();
  engine.wait_all();
  EXPECT_TRUE(opened_after_push);
}

TEST(ThreadedEngine, ReadersOfOneVariableOverlap) {
  Gate gate;
  bool overlapped = false;
  Engine engine(2);
  const auto shared = variable();
  engine.push([&] { overlapped = gate.wait(); }, {shared}, {});
  engine.push([&] { gate.open(); }, {shared}, {});
  engine.wait_all();
  EXPECT_TRUE(overlapped);
}

TEST(ThreadedEngine, AReadDoesNotWaitForUnrelatedWork) {
  Gate gate;
  bool read_came_first = false;
  Engine engine(2);
  const auto quick = variable();
  engine.push([&] { read_came_first = gate.wait(); }, {}, {variable()});
  engine.push([] {}, {}, {quick});
  engine.read(quick, [&] { gate.open(); });
  engine.wait_all();
  EXPECT_TRUE(read_came_first);
}

TEST(ThreadedEngine, KeepsTheErrorPushedFirstThoughItIsThrownLast) {
  Gate gate;
  Engine engine(2);
  const std::array v{variable(), variable(), variable()};
  const auto slow_failure = [&] {
    if (gate.wait()) throw Error("pushed first");
  };
  engine.push(slow_failure, {}, {v[0]});
  engine.push(throwing("thrown first"), {}, {v[1]});
  engine.push([&] { gate.open(); }, {}, {v[1]});
  engine.push(throwing("pushed last"), {}, {v[1]});
  engine.push([] {}, {v[1], v[0]}, {v[2]});
  EXPECT_TRUE(fails_with([&] { engine.wait_all(); }, {"pushed first"}));
  EXPECT_TRUE(fails_with([&] { engine.read(v[2], [] {}); }, {"pushed first"}));
}

TEST(SerialEngine, RunsWorkOnTheCallerBeforePushReturns) {
  Engine engine(0);
  std::thread::id worker;
  engine.push([&] { worker = std::this_thread::get_id(); }, {}, {variable()});
  EXPECT_EQ(worker, std::this_thread::get_id());
}

/// The parameter is the number of workers.
class AnyEngine : public testing::TestWithParam<unsigned> {
 protected:
  Engine engine{GetParam()};
};
INSTANTIATE_TEST_SUITE_P(Workers, AnyEngine, testing::Values(0U, 4U),
                         testing::PrintToStringParamName());

TEST_P(AnyEngine, GivesTheResultOfRunningInOrder) {
  using Cells = std::array<std::uint64_t, 6>;
  std::array<VariablePtr, 6> variables;
  for (auto& each : variables) each = variable();
  Random random(test_seed());
  Cells actual{};
  Cells expected{};
  for (int i = 0; i < 3000; ++i) {
    const std::array at{random.integer(0, 5), random.integer(0, 5), random.integer(0, 5)};
    const auto step = [=](Cells& cells) { cells[at[2]] = cells[at[0]] * 31 + cells[at[1]] + i; };
    step(expected);
    engine.push([&actual, step] { step(actual); }, {variables[at[0]], variables[at[1]]},
                {variables[at[2]]});
    if (i % 500 == 0) {
      engine.read(variables[at[2]], [&] { EXPECT_EQ(actual[at[2]], expected[at[2]]); });
    }
  }
  engine.wait_all();
  EXPECT_EQ(actual, expected);
}

TEST_P(AnyEngine, TakesWorkFromSeveralThreads) {
  const auto counter = variable();
  int count = 0;
  const auto push_many = [&] {
    for (int i = 0; i < 200; ++i) {
      engine.push([&] { ++count; }, {counter}, {counter});
      if (i % 20 == 0) engine.read(counter, [&] { EXPECT_GT(count, i); });
    }
  };
  std::array threads{std::thread(push_many), std::thread(push_many), std::thread(push_many)};
  for (std::thread& thread : threads) thread.join();
  engine.wait_all();
  EXPECT_EQ(count, 600);
}

TEST_P(AnyEngine, SkipsWhatDependsOnAnErrorAndRunsTheRest) {
  const std::array v{variable(), variable(), variable()};
  std::atomic<int> ran = 0;
  engine.push(throwing("broken"), {}, {v[0]});
  engine.push([&] { ran += 100; }, {v[0]}, {v[1]});
  engine.push([&] { ran += 1; }, {}, {v[2]});
  EXPECT_TRUE(fails_with([&] { engine.read(v[1], [] {}); }, {"broken"}));
  EXPECT_TRUE(fails_with([&] { engine.read(v[1], [] {}); }, {"broken"}));
  EXPECT_NO_THROW(engine.wait_all());
  EXPECT_EQ(ran, 1);
}

TEST_P(AnyEngine, AnOverwriteClearsAnErrorButAnUpdateDoesNot) {
  const auto v = variable();
  engine.push(throwing("broken"), {}, {v});
  engine.push([] {}, {v}, {v});
  EXPECT_TRUE(fails_with([&] { engine.read(v, [] {}); }, {"broken"}));
  engine.push([] {}, {}, {v});
  EXPECT_NO_THROW(engine.read(v, [] {}));
}

TEST_P(AnyEngine, WaitAllThrowsOnceAnErrorThatNothingRead) {
  engine.push(throwing("unread"), {}, {variable()});
  EXPECT_TRUE(fails_with([&] { engine.wait_all(); }, {"unread"}));
  EXPECT_NO_THROW(engine.wait_all());
}

TEST_P(AnyEngine, AReaderThatThrowsLetsGoOfTheVariable) {
  const auto v = variable();
  EXPECT_TRUE(fails_with([&] { engine.read(v, throwing("reader")); }, {"reader"}));
  bool written = false;
  engine.push([&] { written = true; }, {}, {v});
  engine.wait_all();
  EXPECT_TRUE(written);
}

TEST_P(AnyEngine, FinishesItsWorkBeforeItIsDestroyed) {
  int count = 0;
  {
    Engine brief(GetParam());
    const auto counter = variable();
    for (int i = 0; i < 200; ++i) brief.push([&] { ++count; }, {}, {counter});
  }
  EXPECT_EQ(count, 200);
}

}  // namespace
}  // namespace oprt::test
