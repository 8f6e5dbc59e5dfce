// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "support/regex.h"

namespace assay {

/// Keeps the beginning and the end of a stream of any length, and a few excerpts from between.
class BoundedText {
 public:
  static constexpr std::size_t usual_limit = std::size_t{32} * 1024;

  /// Keeps about `limit` bytes of each end. An excerpt starts at a line that matches `notable`,
  /// which must outlive it.
  explicit BoundedText(const Regex* notable = nullptr, std::size_t limit = usual_limit)
      : notable_(notable), limit_(limit) {}

  void append(std::string_view bytes);

  /// What was kept, with lines that say how much was not. Cuts fall between lines, or failing
  /// that between words, so that no half of a secret escapes masking.
  std::string text() const;

 private:
  void shed();
  void keep(std::size_t bytes);
  void drop(std::size_t bytes);

  const Regex* notable_;
  std::size_t limit_;
  std::string kept_;
  std::string tail_;
  std::size_t dropped_ = 0;  ///< Between the two.
  int excerpts_ = 0;
};

/// Turns chunks of a stream into lines, each with its line end. A line longer than 1 MiB comes in
/// pieces.
class LineSplitter {
 public:
  template <typename OnLine>
  void feed(std::string_view bytes, const OnLine& on_line) {
    for (auto end = bytes.find('\n'); end != std::string_view::npos; end = bytes.find('\n')) {
      if (partial_.empty()) {
        on_line(bytes.substr(0, end + 1));
      } else {
        partial_ += bytes.substr(0, end + 1);
        finish(on_line);
      }
      bytes.remove_prefix(end + 1);
    }
    partial_ += bytes;
    if (partial_.size() > longest_line) finish(on_line);
  }

  /// Delivers a last line that has no line end.
  template <typename OnLine>
  void finish(const OnLine& on_line) {
    if (!partial_.empty()) on_line(std::string_view(partial_));
    partial_.clear();
  }

 private:
  static constexpr std::size_t longest_line = std::size_t{1} << 20U;
  std::string partial_;
};

}  // namespace assay
