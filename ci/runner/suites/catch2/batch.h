// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <deque>
#include <set>
#include <span>
#include <string>

#include "ci/runner/suites/catch2/report.h"
#include "ci/runner/suites/growing_file.h"
#include "ci/runner/suites/suite_kind.h"

namespace assay::ci {

/// Follows one Catch2 process by the XML file that it writes, so that nothing a test prints can
/// start, end or pass a test. That file holds what each test wrote to the C++ streams. All other
/// output is stray: nothing says which test wrote it.
class Catch2Batch final : public Watcher {
 public:
  struct Summary {
    Observation outside;  ///< Its output is the stray output.
    /// Tests that `on_test` was not told of, since the stray output is notable and may be theirs.
    /// A lone test is always here, as the whole process is its own.
    std::vector<Observation> held;
    bool test_has_stray = false;  ///< The process died in a test, which got the stray output too.
    bool is_complete = false;     ///< Catch2 came to the end of its run.
  };

  /// `launch` must outlive it.
  Catch2Batch(const Launch& launch, std::span<const std::string> tests, OnObservation on_test);

  fs::path report_file() const { return launch_.slot.scratch / "catch2.xml"; }

  void on_output(std::string_view bytes) override;
  Clock::time_point look() override;
  Clock::time_point deadline() const override;

  Summary finish(const Ending& ending);

 private:
  struct Held {
    Observation seen;
    Clock::time_point since;
  };

  void read_report(Clock::time_point until);
  bool is_in_test() const;
  bool claim(Catch2Case& test);
  void settle(Catch2Case test);
  void release(Clock::time_point before);
  Seeds seeds() const;
  Observation observe_outside(const Ending& ending) const;

  const Launch& launch_;
  Duration patience_;  ///< For the time outside tests.
  std::set<std::string> wanted_;
  std::set<std::string> claimed_;
  OnObservation on_test_;
  GrowingFile file_;
  Catch2Report report_;
  LineSplitter stray_lines_;
  BoundedText stray_;
  bool is_stray_notable_ = false;
  std::deque<Held> held_;
  std::optional<Observation> failed_twin_;
  Clock::time_point last_step_ = Clock::now();
};

}  // namespace assay::ci
