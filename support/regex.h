// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace re2 {
class RE2;
}

namespace assay {

/// A regular expression in RE2's syntax, matched in linear time. `^` and `$` match at each line.
/// Cheap to copy, and safe to share between threads.
class Regex {
 public:
  /// Element 0 is the whole match; a group that took no part is empty. Points into the text.
  using Match = std::vector<std::string_view>;

  /// Throws UserError, with no place, for a bad pattern.
  explicit Regex(std::string_view pattern);

  const std::string& pattern() const { return pattern_; }
  int group_count() const;
  bool found_in(std::string_view text) const;
  std::optional<Match> first(std::string_view text) const;
  std::optional<Match> last(std::string_view text) const;

  /// Replaces every match. `\1` in `rewrite` stands for a group.
  std::string replace(std::string text, std::string_view rewrite) const;

  /// A pattern that matches exactly `literal`.
  static std::string quote(std::string_view literal);

 private:
  std::optional<Match> find(std::string_view text, std::size_t from) const;

  std::string pattern_;
  std::shared_ptr<const re2::RE2> compiled_;
};

}  // namespace assay
