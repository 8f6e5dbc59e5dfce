// SPDX-License-Identifier: Apache-2.0
#include "support/secrets.h"

#include <algorithm>

#include "support/regex.h"

namespace assay {

bool Masker::is_declared(std::string_view name) const {
  return std::ranges::any_of(declared_,
                             [&](const auto& pattern) { return glob_match(pattern, name); });
}

bool Masker::is_secret(std::string_view name, std::string_view value) const {
  static const Regex certain(
      "(?i)(TOKEN|SECRETS?|PASSWORD|PASSWD|PASSPHRASE|(API|ACCESS|PRIVATE)_?KEY|CREDENTIALS?)(_|$)|"
      "_(PASS|PSW|PWD)$");
  static const Regex possible("(?i)(^|_)(KEY|AUTH|COOKIE|PAT)(_|$)");
  static const Regex random_looking(R"(\A(?s:.{16,}|.*\d.*\pL.*|.*\pL.*\d.*)\z)");
  static const Regex location("(?i)_(FILE|PATH|DIR|SOCK)$");
  if (is_declared(name)) return true;
  return !location.found_in(name) &&
         (certain.found_in(name) ||
          (possible.found_in(name) && value.size() >= 8 && random_looking.found_in(value)));
}

void Masker::learn(const Environment& environment) {
  for (const auto& [name, value] : environment) {
    if (!is_secret(name, value)) continue;
    const auto lines = split_lines(value);
    // Masking a guessed secret as short as "1" or "true" would only ruin the output.
    const std::size_t shortest = is_declared(name) && lines.size() == 1 ? 1 : 6;
    for (const auto line : lines) {
      const std::string part(trim(line));
      if (part.size() < shortest) continue;
      // Also as it reads inside a C or JSON string, and inside a shell's single quotes.
      for (const auto& form : {part, replace_all(replace_all(part, "\\", "\\\\"), "\"", "\\\""),
                               replace_all(part, "'", "'\\''")}) {
        if (!contains(values_, form)) values_.push_back(form);
      }
    }
  }
  std::ranges::sort(values_, std::greater(), &std::string::size);
}

namespace {

/// The secret is group 2 or 5.
const Regex& url_secret() {
  static const Regex pattern(
      R"re((https?://)([\w%.~-]{16,})(@)|)re"
      R"re(([?&](?i:[\w-]*(?:token|secret|password|signature|credential|api[_-]?key)|key|sig|auth)=)([^\s&#"'<>*$]{6,}))re");
  return pattern;
}

/// In lower case these names are common in code, so the value must mix letters and digits.
std::string mask_settings(std::string_view text) {
  static const Regex setting(
      R"re((?i)(?:(?:passw(?:or)?d|secret|(?:api|access|auth|secret)[_-]?(?:key|token))(?:=|["']: ?["']|: )|--password )([\w+/@#!%-]{8,})(?:$|[\s"',;&]))re");
  static const Regex digit_and_letter(R"(\d[A-Za-z]|[A-Za-z]\d\d)");
  std::string masked;
  while (const auto match = setting.first(text)) {
    const std::string_view value = (*match)[1];
    const auto at = static_cast<std::size_t>(value.data() - text.data());
    masked.append(text.substr(0, at)).append(digit_and_letter.found_in(value) ? "***" : value);
    text.remove_prefix(at + value.size());
  }
  return masked.append(text);
}

}  // namespace

void Masker::learn_urls(std::string_view text) {
  if (!contains(text, "://")) return;
  while (const auto match = url_secret().first(text)) {
    const std::string_view secret = (*match)[2].empty() ? (*match)[5] : (*match)[2];
    learn({{"TOKEN", std::string(secret)}});
    text = text.substr(static_cast<std::size_t>(secret.end() - text.begin()));
  }
}

std::string Masker::mask(std::string_view text) const {
  static const Regex shapes(
      R"((://[^/\s:@]*:)[^/\s]+(@)|((?i:authorization: *(?:bearer|basic|token)) +)[\w.~+/=-]{8,}|)"
      R"(\b(?:gh[pousr]_\w{36,}|github_pat_\w{40,}|glpat-[\w-]{20,}|AKIA[0-9A-Z]{16}|)"
      R"(xox[abps]-[\w-]{20,})|-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\w+/=]{40,})");
  static const Regex assignment(
      R"(((?:TOKEN|SECRET|PASSWORD|(?:API|ACCESS|PRIVATE|SECRET)_KEY)(?:=|: )["']?))"
      R"([^\s"'$*<{(%][^\s"'()]{7,})");
  std::string masked(text);
  for (const auto& value : values_) {
    if (contains(masked, value)) masked = replace_all(masked, value, "***");
  }
  masked = shapes.replace(assignment.replace(mask_settings(masked), R"(\1***)"), R"(\1\3***\2)");
  return contains(masked, "://") ? url_secret().replace(std::move(masked), R"(\1\4***\3)") : masked;
}

}  // namespace assay
