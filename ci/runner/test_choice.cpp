// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/test_choice.h"

#include "support/digest.h"

namespace assay::ci {

std::optional<Shard> Shard::parse(std::string_view text) {
  const auto parts = split(text, '/');
  const Shard shard{.index = parse_integer<int>(parts.front()).value_or(0),
                    .count = parse_integer<int>(parts.back()).value_or(0)};
  if (parts.size() != 2 || shard.index < 1 || shard.index > shard.count) return std::nullopt;
  return shard;
}

std::string Shard::text() const {
  return count == 1 ? "" : std::to_string(index) + "/" + std::to_string(count);
}

bool Shard::has(const std::string& cell, const std::string& suite, const std::string& test) const {
  return count == 1 || static_cast<int>(number_from({cell, suite, test})) % count == index - 1;
}

Strings TestChoice::filter() const {
  if (!patterns.empty()) return patterns;
  std::set<std::string> names;
  for (const auto& job : only) names.insert(job.second.begin(), job.second.end());
  return {names.begin(), names.end()};
}

bool TestFilter::selects(const std::string& cell, const std::string& suite,
                         const std::string& test) {
  const auto note = [&](const std::string& match) {
    const std::scoped_lock lock(mutex_);
    matched_.insert(match);
  };
  if (const auto job = choice_.only.find({cell, suite}); job != choice_.only.end()) {
    if (!job->second.empty() && !job->second.contains(test)) return false;
    note(test);
  }
  bool matches = choice_.patterns.empty();
  for (const auto& pattern : choice_.patterns) {
    if (!glob_match(pattern, test)) continue;
    matches = true;
    note(pattern);
  }
  return matches;
}

Strings TestFilter::unmatched() {
  const std::scoped_lock lock(mutex_);
  Strings names = choice_.filter();
  std::erase_if(names, [&](const auto& name) { return matched_.contains(name); });
  return names;
}

}  // namespace assay::ci
