// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <charconv>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay {

using Strings = std::vector<std::string>;

std::string_view trim(std::string_view text);
std::string to_lower(std::string_view text);
bool contains(std::string_view text, std::string_view part);
bool contains(const Strings& list, std::string_view item);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
std::string join(const Strings& parts, std::string_view separator);

/// Splits at every `separator`, keeping empty parts. The views point into `text`.
std::vector<std::string_view> split(std::string_view text, char separator);

/// Lines without their LF or CRLF. A final line end does not start another line.
std::vector<std::string_view> split_lines(std::string_view text);

/// The first line that is not blank, trimmed.
std::string_view first_line(std::string_view text);

/// `text`, cut between characters to at most `max_bytes` and then ended with "...".
std::string shorten(std::string_view text, std::size_t max_bytes);

/// "1 cell", "2 cells".
std::string count_of(std::size_t count, std::string_view noun);

/// "a, b, c and 4 more": at most `most` of the items.
std::string list_some(const Strings& items, std::size_t most, std::string_view separator = ", ");

/// `*` matches any run of characters and `?` one; nothing else is special.
bool glob_match(std::string_view pattern, std::string_view text);

/// "did you mean 'x'?" for a near miss, else the first choices. Empty with no choices.
std::string did_you_mean(std::string_view word, const Strings& choices);

/// `word` as exactly one word of a POSIX shell command.
std::string shell_quote(std::string_view word);
std::string shell_join(const Strings& words);

/// The whole of `text` as a decimal number, or nothing if it is not one or does not fit.
template <typename Integer>
std::optional<Integer> parse_integer(std::string_view text) {
  Integer value{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return value;
}

}  // namespace assay
