// SPDX-License-Identifier: Apache-2.0
#include "support/secrets.h"

#include <algorithm>

#include "support/regex.h"

namespace assay {

bool Masker::is_declared(std::string_view name) const {
  return std::ranges::any_of(declared_,
                             [&](const auto& pattern) { return glob_match(pattern, name); });
}

bool Masker::is_secret_name(std::string_view name) const {
  static const Regex secret(
      "(?i)(TOKEN|SECRETS?|PASSWORD|PASSWD|PASSPHRASE|APIKEY|CREDENTIALS?)(_|$)|"
      "(^|_)(KEY|PASS|PSW|AUTH|COOKIE|PAT)(_|$)|_PWD$");
  static const Regex location("(?i)_(FILE|PATH|DIR|SOCK)$");
  return is_declared(name) || (secret.found_in(name) && !location.found_in(name));
}

void Masker::learn(const Environment& environment) {
  for (const auto& [name, value] : environment) {
    if (!is_secret_name(name)) continue;
    // Masking a guessed secret as short as "1" or "true" would only ruin the output.
    const std::size_t shortest = is_declared(name) ? 1 : 6;
    const auto lines = split_lines(value);
    for (const auto line : lines) {
      const auto part = trim(line);
      if (part.size() >= (lines.size() > 1 ? 6 : shortest) && !contains(values_, part)) {
        values_.emplace_back(part);
      }
    }
  }
  std::ranges::sort(values_, std::greater(), &std::string::size);
}

std::string Masker::mask(std::string_view text) const {
  static const Regex shapes(
      R"((://[^/\s:@]*:)[^/\s@]+(@)|((?i:authorization: *(?:bearer|basic|token)) +)[\w.~+/=-]{8,}|)"
      R"(\b(?:gh[pousr]_\w{36,}|github_pat_\w{40,}|glpat-[\w-]{20,}|AKIA[0-9A-Z]{16}|)"
      R"(xox[abps]-[\w-]{20,})|-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\w+/=]{40,})");
  std::string masked(text);
  for (const auto& value : values_) {
    if (contains(masked, value)) masked = replace_all(masked, value, "***");
  }
  return shapes.replace(std::move(masked), R"(\1\3***\2)");
}

}  // namespace assay
