// SPDX-License-Identifier: Apache-2.0
#include "ci/pipeline/merge.h"

#include <algorithm>

#include "ci/pipeline/accounting.h"
#include "ci/pipeline/agreement.h"
#include "ci/pipeline/scope.h"
#include "ci/record/queries.h"

namespace assay::ci {
namespace {

/// Where parts disagree about a build, the worst stands.
int gravity(BuildStatus status) {
  constexpr std::array order = {BuildStatus::reused, BuildStatus::built, BuildStatus::unavailable,
                                BuildStatus::not_run, BuildStatus::failed};
  return static_cast<int>(std::ranges::find(order, status) - order.begin());
}

/// Gathers the records of the inputs into one bundle.
class Assembly {
 public:
  explicit Assembly(Bundle& merged) : merged_(merged), run_(merged.run) {}

  void add(MergeInput& input, const std::set<TestChoice::JobKey>& jobs) {
    Run& part = input.bundle.run;
    batch_ids_.clear();
    for (auto& batch : part.batches) {
      if (!jobs.contains({batch.cell, batch.suite})) continue;
      batch.id = batch_ids_[batch.id] = static_cast<int>(run_.batches.size()) + 1;
      run_.batches.push_back(std::move(batch));
    }
    Strings ids;
    for (auto& failure : part.failures) {
      if (failure.stage != Stage::build && !jobs.contains({failure.cell, failure.suite})) continue;
      if (is_repeated(failure)) continue;
      ids.push_back(failure.id);
      failure.batch = batch_ids_[failure.batch];
      keep_log(failure.log, input.bundle);
      run_.failures.push_back(std::move(failure));
    }
    add_timings(part, jobs);
    for (auto& result : part.results) {
      if (jobs.contains({result.cell, result.suite})) add_result(std::move(result), input.bundle);
    }
    for (const auto& listed : input.bundle.listings) listings_.emplace(listed.program, listed);
    merged_.blobs.merge(input.bundle.blobs);
    add_parts(input, std::move(ids));
    add_end(input);
  }

  void add_builds(const std::vector<MergeInput>& inputs) {
    using Source = std::pair<const Build*, const Bundle*>;
    std::map<std::pair<std::string, std::string>, Source> worst;
    for (const auto& input : inputs) {
      for (const auto& build : input.bundle.run.builds) {
        for (const auto& cell : build.cells) {
          Source& source = worst[{cell, build.name}];
          if (!source.first || gravity(build.status) > gravity(source.first->status))
            source = {&build, &input.bundle};
        }
      }
    }
    std::map<std::pair<std::string, BuildStatus>, std::size_t> positions;
    for (const auto& [key, source] : worst) {
      const Build& build = *source.first;
      const auto [position, is_new] =
          positions.emplace(std::pair(build.id, build.status), run_.builds.size());
      if (is_new) {
        run_.builds.push_back(build);
        run_.builds.back().cells.clear();
        keep_log(run_.builds.back().log, *source.second);
      }
      run_.builds[position->second].cells.push_back(key.first);
    }
  }

  void finish() {
    for (auto& entry : listings_) merged_.listings.push_back(std::move(entry.second));
    // A part may well have none of the tests that a pattern matches elsewhere.
    std::erase_if(run_.end.unmatched_tests, [&](const std::string& pattern) {
      return std::ranges::any_of(run_.results, [&](const Result& result) {
        return !result.test.empty() && glob_match(pattern, result.test);
      });
    });
  }

 private:
  /// Each shard meets the same failed build, set-up or listing.
  bool is_repeated(const Failure& failure) {
    if (!failure_ids_.insert(failure.id).second && failure.stage != Stage::test) return true;
    if (failure.stage == Stage::test || failure.stage == Stage::program) return false;
    return !shared_.insert({failure.cell, subject_of(failure), failure.group}).second;
  }

  void add_timings(const Run& part, const std::set<TestChoice::JobKey>& jobs) {
    for (const auto& timing : part.end.timings) {
      if (jobs.contains({timing.cell, timing.suite})) run_.end.timings.push_back(timing);
    }
    if (run_.start.against.empty() || !part.end.timings.empty()) return;
    for (const auto& result : part.results) {
      if (result.nanoseconds <= 0 || !jobs.contains({result.cell, result.suite})) continue;
      run_.end.timings.push_back({.cell = result.cell,
                                  .suite = result.suite,
                                  .test = result.test,
                                  .reason = "its part of the run made no comparison",
                                  .quarantined = !result.quarantine.empty()});
    }
  }

  void add_result(Result result, const Bundle& from) {
    if (result.test.empty() && !shared_.insert({result.cell, result.suite, result.reason}).second)
      return;
    for (auto& attempt : result.attempts) attempt.batch = batch_ids_[attempt.batch];
    std::erase_if(result.artifacts, [&](const auto& path) { return !from.files.contains(path); });
    for (const auto& path : result.artifacts) merged_.files[path] = from.files.at(path);
    run_.results.push_back(std::move(result));
  }

  /// Parts that share a folder give their logs the same name.
  void keep_log(std::string& path, const Bundle& from) {
    const auto file = from.files.find(path);
    path.clear();
    if (file == from.files.end()) return;
    path = "logs/" + from.run.start.id + "-" + fs::path(file->first).filename().string();
    merged_.files[path] = file->second;
  }

  void add_parts(const MergeInput& input, Strings failures) {
    const RunStart& start = input.bundle.run.start;
    for (RunPart part : start.parts) {
      part.foreign = part.foreign || !input.is_own;
      run_.start.parts.push_back(std::move(part));
    }
    if (!start.parts.empty()) return;
    RunPart part{.run = start.id,
                 .name = input.name,
                 .shard = start.shard,
                 .foreign = !input.is_own && !input.is_junit,
                 .junit = input.is_junit,
                 .machine = start.machine};
    if (!failures.empty()) part.environment = start.environment;
    part.failures = std::move(failures);
    run_.start.parts.push_back(std::move(part));
  }

  void add_end(const MergeInput& input) {
    const RunEnd& end = input.bundle.run.end;
    add_new(run_.end.gaps, end.gaps);
    if (end.interrupted) run_.end.gaps.push_back(input.name + " was interrupted");
    if (end.finished.empty() && !has_jobs(input.bundle.run.start))
      run_.end.gaps.push_back(input.name + " did not finish: it was killed, or still going");
    add_new(run_.end.warnings, end.warnings);
    for (const auto& [image, digest] : end.images) {
      if (run_.end.images.emplace(image, digest).first->second != digest)
        add_new(run_.end.warnings, {"the image " + image + " was not the same in all parts"});
    }
    add_new(run_.end.source_changes, end.source_changes);
    add_new(run_.end.unmatched_tests, end.unmatched_tests);
    run_.end.duration = std::max(run_.end.duration, end.duration);
  }

  Bundle& merged_;
  Run& run_;
  std::map<int, int> batch_ids_;  ///< From the present input's to the run's. Others become 0.
  std::set<Strings> shared_;
  std::set<std::string> failure_ids_;
  std::map<std::string, TestsListed> listings_;
};

}  // namespace

Bundle merge(MergeOrder order) {
  set_strangers_aside(order);
  Accounts accounts = account_for(order.inputs);
  Bundle merged{.run = {.start = start_of_merged(order),
                        .end = {.finished = utc_now(),
                                .warnings = std::move(order.warnings),
                                .gaps = std::move(order.gaps)}}};
  Run& run = merged.run;
  Assembly assembly(merged);
  for (std::size_t i = 0; i < order.inputs.size(); ++i)
    assembly.add(order.inputs[i], accounts.accepted[i]);
  assembly.add_builds(order.inputs);
  assembly.finish();
  add_new(run.end.gaps, accounts.gaps);
  std::ranges::move(accounts.missing, std::back_inserter(run.results));
  complete_scope(run, order);
  put_in_order(run);
  return merged;
}

}  // namespace assay::ci
