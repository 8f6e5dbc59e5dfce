// SPDX-License-Identifier: Apache-2.0
#include "cli/arguments.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/settings.h"
#include "core/text.h"

namespace oprt::cli {

bool Arguments::flag(std::string_view name) {
  return std::erase(words_, name) > 0;
}

std::optional<std::string> Arguments::value(std::string_view name) {
  const std::string joined = concat(name, "=");
  std::optional<std::string> found;
  for (auto word = words_.begin(); word != words_.end();) {
    if (word->starts_with(joined)) {
      found = word->substr(joined.size());
      word = words_.erase(word);
    } else if (*word == name) {
      if (word + 1 == words_.end()) throw UsageError(concat(name, " needs a value"));
      found = *(word + 1);
      word = words_.erase(word, word + 2);
    } else {
      ++word;
    }
  }
  return found;
}

double Arguments::number(std::string_view name, double fallback) {
  const std::optional<std::string> text = value(name);
  if (!text) return fallback;
  double number = 0;
  const char* const end = text->data() + text->size();
  const auto [stop, error] = std::from_chars(text->data(), end, number);
  if (error != std::errc() || stop != end || !std::isfinite(number) || number < 0) {
    throw UsageError(concat(name, " is '", *text, "', but must be a number from 0 up"));
  }
  return number;
}

std::optional<std::size_t> Arguments::choice(std::string_view name,
                                             const std::vector<std::string_view>& choices) {
  const std::optional<std::string> given = value(name);
  if (!given) return std::nullopt;
  const auto found = std::ranges::find(choices, *given);
  if (found != choices.end()) return found - choices.begin();
  std::string known;
  for (const std::string_view one : choices) known += concat(known.empty() ? "" : ", ", one);
  throw UsageError(concat(name, " is '", *given, "', but must be one of ", known));
}

std::optional<Backend> Arguments::backend() {
  const auto position = choice("--backend", {backend_names.begin(), backend_names.end()});
  return position ? std::optional(static_cast<Backend>(*position)) : std::nullopt;
}

std::vector<std::string> Arguments::operands() {
  for (const std::string& word : words_) {
    if (word.starts_with('-')) throw UsageError(concat("unknown option '", word, "'"));
  }
  return std::exchange(words_, {});
}

void Arguments::finish() const {
  if (!words_.empty()) throw UsageError(concat("unexpected argument '", words_.front(), "'"));
}

}  // namespace oprt::cli
