// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ci/record/result.h"
#include "ci/runner/trace/supervisor.h"
#include "matrix/project.h"

namespace assay::ci {

/// Why a batch leaves a test's outcome open, so that it must be tried alone.
enum class Doubt {
  none,
  output,        ///< It passed, but some of its output may have been taken for another test's.
  skip_or_fail,  ///< It did not pass, and its markers do not say reliably which.
  events,  ///< It seems to have passed, but the events stopped, as when it closes their socket.
  rules,   ///< Its own runner gives it a process to itself, and might judge it otherwise.
};

/// What one process showed of one test, or of the time outside its tests. Not yet masked.
struct Observation {
  std::string test;  ///< As its program calls it.
  Outcome outcome = Outcome::passed;
  Duration duration{};
  std::string message;  ///< For `skipped` and `not_run`, the reason.
  std::string signal;
  Frames frames;
  std::vector<ThreadStack> threads;
  std::vector<FrameLocals> locals;
  std::string note;
  std::string output;
  bool abnormal = false;  ///< It failed by no check of its own, so `expect_fail` does not cover it.
  bool by_output = false;  ///< It would have passed, but for what it printed.
  Doubt doubt = Doubt::none;
  int exit_code = 0;
  int leaked = 0;                 ///< Processes that it left running.
  bool status_only = false;       ///< Nothing but the exit status shows a failure.
  Seeds seeds;                    ///< Those that the suite kind gave its framework.
  std::optional<Outcome> ruled;   ///< By its own runner's rules. It stands, whatever else was seen.
  bool expected_failure = false;  ///< It passed by failing, as its own runner expects.
  double nanoseconds = 0;         ///< As in Result.
};

/// Above this, an exit status comes from `timeout`, a shell or a signal, not from failed tests.
constexpr int highest_own_status = 123;

/// Judges a process by how it ended. An interrupted one is `not_run`, with no reason.
Observation observe_ending(const Ending& ending, Duration timeout);

/// Matches the lines that `read_output` must get to see, however long the output.
Regex notable_lines(const std::vector<Regex>& fail_on);

/// Adds what the output says: a sanitizer's report or a `fail_on` pattern fails even a test that
/// passed, and an error's own backtrace replaces a bare location. Makes the output printable.
void read_output(Observation& observation, const std::vector<Regex>& fail_on);

/// Makes a pass of an ordinary failure, and a failure of a pass. True if it failed as expected.
bool apply_expect_fail(Observation& observation);

}  // namespace assay::ci
