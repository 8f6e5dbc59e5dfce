// SPDX-License-Identifier: Apache-2.0
#include "ci/investigate/bisect.h"

#include <algorithm>
#include <bit>

#include "ci/investigate/commit_graph.h"
#include "ci/investigate/revisions.h"
#include "ci/record/queries.h"
#include "ci/runner/source/history.h"
#include "support/digest.h"
#include "support/encoding.h"

namespace assay::ci {
namespace {

using Finding = Bisection::Finding;
using Shows = Probe::Finding;

std::string path_in(const std::string& parent, const std::string& name) {
  return parent.empty() ? name : parent + "/" + name;
}

Repository repository_for(const Inquiry& inquiry) {
  const RunStart& start = inquiry.run.start;
  if (start.source.commit.empty()) {
    throw UserError(
        {.cause = "run " + start.id + " tested no git commit, so there is no history to search",
         .hint = "run the test in a git checkout, and bisect that failure"});
  }
  if (!start.build_dir.empty()) {
    throw UserError({.cause = "run " + start.id +
                              " used --build-dir, which assay cannot rebuild for other commits",
                     .hint = "run the test without --build-dir, and bisect that failure"});
  }
  return repository_of(inquiry.workspace.source);
}

Strings good_commits(const Inquiry& inquiry, const BisectOrder& order,
                     const Repository& repository) {
  Strings commits;
  for (const auto& name : order.good) commits.push_back(commit_named(repository, name, "--good"));
  if (!commits.empty()) return commits;
  const Group* group = find_group(inquiry.run, inquiry.failure.group);
  if (group != nullptr && !group->history.last_passed.commit.empty())
    return {group->history.last_passed.commit};
  throw UserError({.cause = "no stored run says at which commit " + subject_of(inquiry.failure) +
                            " last passed",
                   .hint = "name one with --good REF, such as the last release's tag"});
}

class Bisector {
 public:
  Bisector(const Inquiry& inquiry, const BisectOrder& order)
      : inquiry_(inquiry),
        start_(inquiry.run.start),
        repository_(repository_for(inquiry)),
        top_(repository_.root()),
        bad_(order.bad.empty() ? start_.source.commit
                               : commit_named(repository_, order.bad, "--bad")),
        good_(good_commits(inquiry, order, repository_)),
        has_changes_(order.bad.empty() && !start_.source.modified.empty()),
        commits_(commits_after(repository_, good_, bad_)),
        sampler_(inquiry.session, inquiry.failure, order.sampling,
                 std::bit_width(commits_.size()) + 2) {
    if (commits_.empty() && !(has_changes_ && contains(good_, bad_))) {
      throw UserError(
          {.cause = "the bad commit, " + bad_.substr(0, 10) + ", is not newer than the good one",
           .hint = "give --good a commit from before the failure"});
    }
  }

  Bisection run() {
    if (test_bad_end() && test_good_ends()) {
      result_.finding = search("", commits_) ? Finding::found : Finding::range;
      if (result_.finding == Finding::found) descend(repository_);
    }
    result_.rate = sampler_.rate();
    result_.confidence = sampler_.confidence();
    return std::move(result_);
  }

 private:
  bool end_with(Finding finding, std::string reason) {
    result_.finding = finding;
    result_.reason = std::move(reason);
    return false;
  }

  Experiment stage(const Source& source) {
    const fs::path root = fill_work_tree(inquiry_.session, inquiry_.workspace, source, top_);
    Experiment experiment = stage_at(inquiry_, "bisect", root);
    const std::string text = decode_text(try_read_file(root / start_.config_path).value_or(""));
    const bool is_recorded = digest_of({text}) == start_.config_digest;
    if (!follows_project_file_) follows_project_file_ = is_recorded;
    if (!is_recorded && *follows_project_file_) adopt(text, experiment);
    return experiment;
  }

  /// The project file is part of the history, and may be what broke. A commit whose own file cannot
  /// run the failure's work is tested with the failure's.
  void adopt(const std::string& text, Experiment& experiment) const {
    try {
      ProjectFile file{.path = start_.config_path,
                       .text = text,
                       .project = matrix::parse_project(text, start_.config_path)};
      narrow(file.project, inquiry_.failure.build, inquiry_.failure.suite);
      const auto& usual = experiment.file.project;
      const auto cells = matrix::select(file.project, experiment.order.request).cells;
      if (start_.source.outside.empty() && file.project.suites.size() == usual.suites.size() &&
          file.project.builds.size() == usual.builds.size() &&
          cells[0].id() == inquiry_.failure.cell)
        experiment.file = std::move(file);
    } catch (const UserError&) {
      return;
    }
  }

  Probe note(const std::string& path, const std::string& commit, const std::string& what,
             Probe probe) {
    constexpr std::array verbs = {"Good", "Bad", "Skipped"};
    inquiry_.session.tell({.text = (path.empty() ? "" : path + " at ") + commit.substr(0, 10) +
                                   " " + what + ": " + probe.text(),
                           .verb = verbs.at(static_cast<std::size_t>(probe.finding))});
    result_.steps.push_back({.path = path, .commit = commit, .probe = probe});
    return probe;
  }

  /// Tests a commit of the repository at `path`, with those around it as `pins_` has them.
  Probe test(const std::string& path, const std::string& commit, const std::string& what) {
    Pins pins = pins_;
    pins[path] = commit;
    std::optional<Experiment> experiment;
    try {
      experiment = stage(source_at(top_, start_.source.prefix, pins));
    } catch (const WorkError& error) {
      return note(path, commit, what, {.reason = error.what()});
    }
    return note(path, commit, what, sampler_.probe(*experiment));
  }

  bool test_bad_end() {
    const Source source =
        has_changes_ ? start_.source : source_at(top_, start_.source.prefix, {{"", bad_}});
    const Probe probe =
        note("", bad_, has_changes_ ? "with the run's uncommitted changes" : "(the bad end)",
             sampler_.calibrate(stage(source)));
    if (probe.finding != Shows::fails) {
      return end_with(Finding::not_reproduced,
                      "the failure does not show at " + bad_.substr(0, 10) + ": " + probe.text());
    }
    if (!has_changes_) return true;
    const Probe clean = test("", bad_, "(the bad end)");
    if (clean.finding == Shows::passes) {
      return end_with(Finding::uncommitted, bad_.substr(0, 10) + " passes without the changes to " +
                                                list_some(start_.source.modified, 5));
    }
    return clean.finding == Shows::fails ||
           end_with(Finding::not_reproduced,
                    "without the run's uncommitted changes, " + clean.reason);
  }

  /// A good commit on another branch says nothing of where that branch left, so that is tested too.
  bool test_good_ends() {
    Strings ends = good_;
    for (const auto& commit : good_) {
      const auto base = merge_base(repository_, commit, bad_);
      if (!base)
        throw UserError({.cause = commit.substr(0, 10) + " shares no history with the bad commit",
                         .hint = "give --good a commit that the bad one descends from; in a "
                                 "shallow clone, fetch more first"});
      if (!contains(ends, *base)) ends.push_back(*base);
    }
    return std::ranges::all_of(ends, [&](const std::string& commit) {
      const std::string what =
          contains(good_, commit) ? "(the good end)" : "(where the good end's branch left)";
      const Probe probe = test("", commit, what);
      const std::string name = commit.substr(0, 10) + " " + what;
      if (probe.finding == Shows::fails)
        return end_with(Finding::good_fails, name + " has the failure too");
      return probe.finding == Shows::passes ||
             end_with(Finding::good_untestable, name + " cannot be tested: " + probe.reason);
    });
  }

  /// Adds a level. False if skipped commits hide its answer.
  bool search(const std::string& path, const std::vector<Commit>& commits) {
    const auto named = [&](const std::string& id) {
      return *std::ranges::find(commits, id, &Commit::id);
    };
    Suspects suspects(commits);
    while (const auto commit = suspects.next()) {
      const Shows shows =
          test(path, *commit, shorten(printable(named(*commit).subject), 50)).finding;
      if (shows == Shows::passes) suspects.mark_good(*commit);
      if (shows == Shows::fails) suspects.mark_bad(*commit);
      if (shows == Shows::unknown) suspects.skip(*commit);
    }
    Bisection::Level& level = result_.levels.emplace_back(Bisection::Level{.path = path});
    for (const auto& id : suspects.left()) level.suspects.push_back(named(id));
    return level.suspects.size() == 1;
  }

  /// Goes into the submodule that the last level's commit moved, if moving it back cures the
  /// failure.
  void descend(const Repository& repository) {
    const std::string parent_path = result_.levels.back().path;
    const Commit commit = result_.levels.back().suspects[0];
    if (commit.parents.empty()) return;
    pins_[parent_path] = commit.id;
    const GitTree before = repository.tree(commit.parents[0]);
    for (const auto& [name, entry] : repository.tree(commit.id)) {
      const auto old = before.find(name);
      if (entry.mode != GitEntry::submodule || old == before.end() ||
          old->second.mode != entry.mode || old->second == entry)
        continue;
      const std::string path = path_in(parent_path, name);
      const auto inner = submodule_at(top_, path);
      if (!inner || test(path, old->second.id, "(as it was before)").finding != Shows::passes)
        continue;
      const auto commits = commits_after(*inner, {old->second.id}, entry.id);
      if (!commits.empty() && search(path, commits)) descend(*inner);
      return;
    }
  }

  const Inquiry& inquiry_;
  const RunStart& start_;
  Repository repository_;
  fs::path top_;
  std::string bad_;
  Strings good_;
  bool has_changes_;
  std::vector<Commit> commits_;
  Sampler sampler_;
  Pins pins_;
  /// Whether the failure's project file is the one in the bad end's source.
  std::optional<bool> follows_project_file_;
  Bisection result_;
};

}  // namespace

Bisection bisect(const Inquiry& inquiry, const BisectOrder& order) {
  return Bisector(inquiry, order).run();
}

}  // namespace assay::ci
