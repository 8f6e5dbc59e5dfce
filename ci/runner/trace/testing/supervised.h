// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <map>
#include <thread>

#include "ci/runner/trace/supervisor.h"
#include "ci/triage/dialects/testing/subjects.h"

namespace assay::ci {

using namespace std::chrono_literals;
using Kind = Ending::Kind;

/// Keeps what it is told. A program that prints "ready" counts as hung from then on.
struct Recorder : Watcher {
  std::string output;
  std::map<int, std::string> events;
  std::function<void()> on_delivery = [] {};
  Clock::time_point limit = Clock::now() + 60s;

  void on_output(std::string_view bytes) override {
    output += bytes;
    if (output.ends_with("ready\n")) limit = Clock::now();
    on_delivery();
  }
  void on_events(int connection, std::string_view bytes) override {
    events[connection] += bytes;
    on_delivery();
  }
  Clock::time_point deadline() const override { return limit; }
};

inline Command command_of(Strings argv) {
  return {.argv = std::move(argv), .env = {{"PATH", "/usr/bin:/bin"}}};
}

inline Command tracer_command() {
  return command_of({program_dir() / "assay-trace"});
}

/// A shell script in which `$0` is the crashing program.
inline Strings script(const std::string& text) {
  return {"sh", "-c", text, subject_path("crasher")};
}

/// Under another tracer, such as assay with tracing on, there are no frames to check.
inline bool is_traced() {
  return !contains(read_file("/proc/self/status"), "TracerPid:\t0\n");
}

/// The processes that have `mark` in their environment.
inline std::size_t count_marked(const std::string& mark) {
  std::size_t count = 0;
  for (const auto& path : expand_glob("/proc/[0-9]*/environ")) {
    if (contains(try_read_file(path).value_or(""), mark)) ++count;
  }
  return count;
}

class Supervised : public testing::Test {
 protected:
  Ending run(Strings argv, bool trace = true) {
    Command command = command_of(std::move(argv));
    command.env["MARK"] = mark;
    return supervisor.run(command, trace, recorder, stop.get_token());
  }

  Supervisor supervisor{tracer_command()};
  Recorder recorder;
  std::stop_source stop;
  std::string mark = "started-by-" + std::to_string(getpid()) + ".";
};

class Traced : public Supervised {
 protected:
  void SetUp() override {
    if (is_traced()) GTEST_SKIP() << "needs to run without a tracer";
  }
};

}  // namespace assay::ci
