// SPDX-License-Identifier: Apache-2.0
#include "support/regex.h"

#include <re2/re2.h>

#include "support/errors.h"

namespace assay {
namespace {

re2::StringPiece piece(std::string_view text) {
  return {text.data(), text.size()};
}

}  // namespace

Regex::Regex(std::string_view pattern) : pattern_(pattern) {
  compiled_ = std::make_shared<RE2>("(?m)" + pattern_, RE2::Quiet);
  if (!compiled_->ok()) {
    throw UserError({.cause = "bad regular expression: " + RE2(pattern_, RE2::Quiet).error(),
                     .hint = "patterns use RE2's syntax; put \\ before a special character"});
  }
}

int Regex::group_count() const {
  return compiled_->NumberOfCapturingGroups();
}

bool Regex::found_in(std::string_view text) const {
  return RE2::PartialMatch(piece(text), *compiled_);
}

std::optional<Regex::Match> Regex::find(std::string_view text, std::size_t from) const {
  if (text.empty()) text = "";  // A match is located by its address, so that must not be null.
  const int count = group_count() + 1;
  std::vector<re2::StringPiece> groups(static_cast<std::size_t>(count));
  if (from > text.size() ||
      !compiled_->Match(piece(text), from, text.size(), RE2::UNANCHORED, groups.data(), count)) {
    return std::nullopt;
  }
  Match match;
  for (const auto& group : groups) match.emplace_back(group.data(), group.size());
  return match;
}

std::optional<Regex::Match> Regex::first(std::string_view text) const {
  return find(text, 0);
}

std::optional<Regex::Match> Regex::last(std::string_view text) const {
  std::optional<Match> latest = find(text, 0);
  while (latest && !text.empty()) {
    const auto whole = latest->front();
    const auto end = static_cast<std::size_t>(whole.end() - text.begin());
    auto next = find(text, whole.empty() ? end + 1 : end);
    if (!next) break;
    latest = std::move(next);
  }
  return latest;
}

std::string Regex::replace(std::string text, std::string_view rewrite) const {
  RE2::GlobalReplace(&text, *compiled_, piece(rewrite));
  return text;
}

std::string Regex::quote(std::string_view literal) {
  return RE2::QuoteMeta(piece(literal));
}

}  // namespace assay
