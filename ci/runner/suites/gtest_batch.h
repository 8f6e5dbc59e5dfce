// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ci/runner/suites/gtest_output.h"
#include "ci/runner/suites/suite_kind.h"

namespace assay::ci {

/// Follows a batch by the events of `--gtest_stream_result_to`. They travel apart from the output,
/// so nothing that a test prints can start, end or pass a test.
class GtestBatch final : public Watcher {
 public:
  /// `tests` must outlive it.
  GtestBatch(std::span<const std::string> tests, Duration timeout, const Regex* notable,
             OnObservation on_test);

  void on_output(std::string_view bytes) override { output_.feed(bytes); }
  void on_events(int connection, std::string_view bytes) override;
  Clock::time_point deadline() const override { return last_step_ + timeout_; }

  /// Whether the program sent events at all.
  bool has_begun() const { return connection_.has_value(); }

  /// Tells of the test that was running, and of those that cannot run. Gives what happened outside.
  Observation finish(const Ending& ending);

 private:
  struct Current {
    std::size_t position = 0;
    Observation seen;
    bool ended = false;
  };

  void on_event(std::string_view line);
  void on_part(std::string_view line);
  void settle();
  void blame_current(const Ending& ending);
  void tell(std::size_t position, Observation seen);
  void tell_of_unreached(std::string_view prefix, Outcome outcome, const std::string& reason);
  bool outside_check_failed() const;

  std::span<const std::string> tests_;
  Duration timeout_;
  OnObservation on_test_;
  GtestOutput output_;
  std::vector<bool> told_;
  Clock::time_point last_step_ = Clock::now();
  std::map<int, LineSplitter> streams_;
  std::optional<int> connection_;  ///< The program's own; its death tests connect too.
  std::string suite_;              ///< Empty between suites.
  std::optional<Current> current_;
  Observation outside_;  ///< Checks that failed or skipped while no test was running.
  bool has_outside_check_ = false;
  bool suite_has_outside_check_ = false;
  bool has_ended_ = false;
};

}  // namespace assay::ci
