// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "support/streams.h"

namespace assay::ci {

/// Divides a GoogleTest program's output among the tests of a batch, by the `[ RUN      ]` and end
/// markers. Tests can print such markers too, so it never says that a test passed; it only says
/// whether a test's markers were in good order.
class GtestOutput {
 public:
  struct Section {
    BoundedText text;
    int starts = 0;
    int ends = 0;
    bool skipped = false;    ///< Its end marker said so.
    bool disturbed = false;  ///< Another test's start marker fell inside it.

    bool is_orderly() const { return starts == 1 && ends == 1 && !disturbed; }
    /// As with a program that replaces GoogleTest's printer.
    bool is_unmarked() const { return starts == 0 && ends == 0; }
  };

  /// `tests` must outlive it.
  explicit GtestOutput(std::span<const std::string> tests);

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
  void append(std::string_view text);

  std::unordered_map<std::string_view, std::size_t> positions_;
  std::vector<Section> sections_;
  std::optional<std::size_t> current_;
  LineSplitter lines_;
  BoundedText outside_;
};

}  // namespace assay::ci
