// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <optional>
#include <string>

#include "ci/runner/suites/growing_file.h"
#include "ci/runner/suites/suite_kind.h"

namespace assay::ci {

/// Follows one pytest process by the events that the plugin writes to a file. A marker in the
/// output says how far that file has grown, which divides the output among the tests. Nothing that
/// a test prints can start, end or pass a test.
class PytestSession final : public Watcher {
 public:
  /// `launch` must outlive it. `seeds` are those that the plugin does not know of.
  PytestSession(const Launch& launch, Seeds seeds, OnObservation on_test);

  // What the plugin must be told.
  fs::path events_file() const { return launch_.slot.scratch / "pytest-events"; }
  fs::path stacks_file() const { return launch_.slot.scratch / "pytest-stacks"; }
  const std::string& marker() const { return marker_; }

  void on_output(std::string_view bytes) override;
  Clock::time_point deadline() const override;

  /// Tells of the test that was running. Gives what happened outside the tests.
  Observation finish(const Ending& ending);

  const Strings& listed() const { return listed_; }
  /// Tests that were asked for, and not collected.
  const Strings& missing() const { return missing_; }

 private:
  void on_line(std::string_view line);
  void read_events(std::size_t end);
  void on_event(std::string_view line);
  void tell(Observation seen);
  Observation observe_end(const Ending& ending, Duration timeout, std::string_view when) const;
  Observation observe_outside(const Ending& ending) const;

  const Launch& launch_;
  Duration patience_;  ///< For the time outside tests.
  Seeds seeds_;
  OnObservation on_test_;
  std::string marker_;
  GrowingFile events_;
  LineSplitter event_lines_;
  LineSplitter output_lines_;
  BoundedText output_;
  BoundedText outside_;
  Clock::time_point last_step_ = Clock::now();
  std::optional<std::string> current_;
  Strings listed_;
  Strings missing_;
  bool has_collected_ = false;
  bool has_told_ = false;
  bool has_finished_ = false;
};

}  // namespace assay::ci
