// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "support/errors.h"

namespace assay::matrix::yaml {

/// Bytes of a Source's text.
struct Span {
  std::size_t offset = 0;
  std::size_t length = 1;
};

/// A file's text, as UTF-8 with LF line ends.
class Source {
 public:
  /// Throws UserError if the bytes are too many, or are not text.
  Source(std::string_view bytes, std::string file_name);

  std::string_view text() const { return text_; }
  /// The text from `offset` on. Empty beyond the end.
  std::string_view from(std::size_t offset) const;
  /// The offset at which the line that holds `offset` starts.
  std::size_t line_start(std::size_t offset) const;
  /// The line that holds `offset`, without its end.
  std::string_view line_at(std::size_t offset) const;

  /// Counts in characters, and underlines no further than the line's end.
  Place place(Span span) const;
  [[noreturn]] void fail(Span span, std::string cause, std::string hint = {}) const;

 private:
  std::size_t line_index(std::size_t offset) const;
  void check_line(std::size_t start) const;

  std::string file_name_;
  std::string text_;
  std::vector<std::size_t> line_starts_;
};

}  // namespace assay::matrix::yaml
