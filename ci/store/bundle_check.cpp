// SPDX-License-Identifier: Apache-2.0
#include "ci/store/bundle_check.h"

#include <algorithm>
#include <set>

#include "support/digest.h"
#include "support/regex.h"

namespace assay::ci {
namespace {

bool is_id(std::string_view text) {
  static const Regex id(R"(\A[0-9a-f]{8,64}\z)");
  return id.found_in(text);
}

bool is_seed(const std::string& text) {
  return text.empty() || parse_integer<std::uint64_t>(text).has_value();
}

bool stays_inside(std::string_view path) {
  return std::ranges::none_of(split(path, '/'), [](std::string_view name) {
    return name.empty() || name == "." || name == ".." || to_lower(name) == ".git";
  });
}

bool is_report_file(std::string_view path) {
  return stays_inside(path) && (path.starts_with("logs/") || path.starts_with("artifacts/"));
}

std::string flaw_in_source(const Source& source) {
  if (!source.commit.empty() && !is_id(source.commit)) return "its commit is no commit id";
  if (!source.prefix.empty() && !stays_inside(source.prefix))
    return "its project lies outside its source";
  for (const auto& [path, commit] : source.submodules) {
    if (!stays_inside(path) || (!commit.empty() && !is_id(commit)))
      return "its submodule " + path + " cannot be one";
  }
  std::set<std::string> present;
  for (const auto& [path, entry] : source.changes) {
    if (!stays_inside(path)) return path + " lies outside its source";
    if (!entry.id.empty()) present.insert(path);
  }
  for (const auto& path : present) {
    const auto below = present.lower_bound(path + "/");
    if (below != present.end() && below->starts_with(path + "/"))
      return path + " is both a file and a folder";
  }
  return {};
}

std::string flaw_in_start(const RunStart& start) {
  static const Regex shard(R"(\A(?:(\d{1,9})/(\d{1,9}))?\z)");
  if (!is_id(start.id)) return "it has no run";
  if (!is_seed(start.seed) || !is_seed(start.test_seed)) return "its seed is no number";
  const auto match = shard.first(start.shard);
  const int index = match ? parse_integer<int>((*match)[1]).value_or(1) : 0;
  if (index < 1 || index > parse_integer<int>((*match)[2]).value_or(1))
    return "'" + start.shard + "' is no shard";
  if (start.config_digest.empty() && start.parts.empty()) return "it has no project file's digest";
  return flaw_in_source(start.source);
}

std::string flaw_in_failures(const Run& run, const std::set<std::string>& cells) {
  std::map<std::string_view, const Failure*> failures;
  for (const auto& failure : run.failures) {
    if (!is_id(failure.id) || !failures.emplace(failure.id, &failure).second)
      return "a failure has no id of its own";
    if (!cells.contains(failure.cell)) return "failure " + failure.id + " is in none of its cells";
    if (!is_seed(failure.run_seed)) return "the seed of failure " + failure.id + " is no number";
    if (!failure.log.empty() && !is_report_file(failure.log)) return failure.log + " is no log";
  }
  for (const auto& result : run.results) {
    if (result.failure.empty() && !is_failure(result.outcome)) continue;
    if (failures.erase(result.failure) == 0) return "the failure of " + result.test + " is missing";
  }
  // Only in a run that was killed can a failure have been stored without its result.
  for (const auto& [id, failure] : failures) {
    if (failure->stage == Stage::test && !run.end.finished.empty() && run.end.gaps.empty())
      return "the result of " + failure->test + " is missing";
  }
  return {};
}

std::string flaw_in_work(const Run& run) {
  std::set<std::string> cells;
  std::set<std::pair<std::string, std::string>> jobs;
  for (const auto& entry : run.start.cells) {
    if (!cells.insert(entry.cell.id()).second) return "it has cell " + entry.cell.id() + " twice";
    for (const auto& suite : entry.suites) jobs.emplace(entry.cell.id(), suite);
  }
  for (const auto& result : run.results) {
    if (!jobs.contains({result.cell, result.suite}))
      return "the result of " + result.test + " is in none of its suites";
    if (!std::ranges::all_of(result.artifacts, is_report_file))
      return "an artifact of " + result.test + " lies outside its reports";
  }
  for (const auto& timing : run.end.timings) {
    if (!jobs.contains({timing.cell, timing.suite}))
      return "the timing of " + timing.test + " is in none of its suites";
  }
  for (const auto& build : run.builds) {
    if (!build.log.empty() && !is_report_file(build.log)) return build.log + " is no log";
    if (!std::ranges::all_of(build.cells, [&](const auto& id) { return cells.contains(id); }))
      return "build " + build.name + " is in none of its cells";
  }
  return flaw_in_failures(run, cells);
}

}  // namespace

std::string flaw_in(const Bundle& bundle) {
  for (const auto& [path, content] : bundle.files) {
    if (!is_report_file(path)) return path + " lies outside its reports";
  }
  for (const auto& [id, content] : bundle.blobs) {
    if (blob_id(content) != id) return "an uncommitted file is not what its id says";
  }
  const std::string flaw = flaw_in_start(bundle.run.start);
  return flaw.empty() ? flaw_in_work(bundle.run) : flaw;
}

}  // namespace assay::ci
