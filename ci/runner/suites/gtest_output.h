// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "ci/record/result.h"
#include "support/streams.h"

namespace assay::ci {

/// Divides a GoogleTest program's output among the tests of a batch, by the `[ RUN      ]` and end
/// markers. Tests can print such markers too, so it never says that a test passed; it only says
/// whether a test's markers were in good order.
class GtestOutput {
 public:
  struct Section {
    BoundedText text;
    int order = 0;  ///< Of its start among all starts. 0 if it has not started.
    bool ended = false;
    Outcome marked = Outcome::not_run;  ///< What its end marker said.
    bool disturbed = false;  ///< Markers were out of place, so some of its text may be elsewhere.
    bool suspect = false;    ///< Its start may be another test's print, with the real one to come.

    bool is_orderly() const { return ended && !disturbed && !suspect; }
    /// As with a program that replaces GoogleTest's printer.
    bool is_unmarked() const { return order == 0; }
  };

  /// Both must outlive it. `notable` is as in BoundedText.
  GtestOutput(std::span<const std::string> tests, const Regex* notable);

  void feed(std::string_view bytes);
  /// Takes in a last line that has no line end.
  void finish();

  std::optional<std::size_t> position_of(std::string_view test) const;
  Section take(std::size_t position);

  /// What was printed while no test was running.
  std::string outside() const { return outside_.text(); }

 private:
  void on_line(std::string_view line);
  bool on_marker(std::string_view line, std::size_t at);
  bool on_start(std::size_t position, std::string_view before);
  bool on_end(std::size_t position, Outcome marked, std::string_view before);
  void append(std::string_view text);

  std::unordered_map<std::string_view, std::size_t> positions_;
  std::vector<Section> sections_;
  std::optional<std::size_t> current_;
  std::optional<std::size_t> previous_;
  int starts_ = 0;
  const Regex* notable_;
  LineSplitter lines_;
  BoundedText outside_;
};

}  // namespace assay::ci
