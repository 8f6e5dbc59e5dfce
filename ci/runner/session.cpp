// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/session.h"

#include <algorithm>
#include <thread>

#include "ci/record/queries.h"
#include "ci/runner/execute.h"
#include "ci/runner/group_history.h"
#include "ci/runner/outputs.h"
#include "ci/runner/packs/pack_task.h"
#include "ci/runner/resumption.h"
#include "ci/runner/source/history.h"
#include "ci/runner/timing/comparison.h"
#include "ci/runner/variables.h"
#include "ci/triage/grouping.h"
#include "support/digest.h"

namespace assay::ci {
namespace {

/// Stores each burst of events before the user is shown it, and adds them to `run`, which thereby
/// equals what is stored without being read back.
class Recorder final : public EventSink {
 public:
  Recorder(Store& store, EventSink& display, EventSink* listener, Run& run)
      : store_(store), display_(display), listener_(listener), run_(run) {}

  void accept(const Event& event) override {
    store_.accept(event);
    std::visit(
        Overloaded{[&](const Build& build) { run_.builds.push_back(build); },
                   [&](const Batch& batch) { run_.batches.push_back(batch); },
                   [&](const Failure& failure) { run_.failures.push_back(failure); },
                   [&](const Result& result) { run_.results.push_back(result); },
                   [&](const TestsListed& tests) { make_room(tests.count); },
                   [&](const RunEnd& end) { run_.end = end; }, [](const auto& /*passing news*/) {}},
        event);
    display_.accept(event);
    if (listener_) listener_->accept(event);
  }
  void flush() override {
    store_.flush();
    display_.flush();
  }

 private:
  /// A vector that grows holds its items twice for a moment. Room that is never used costs nothing.
  void make_room(std::size_t more) {
    expected_ += more;
    if (expected_ > run_.results.capacity()) run_.results.reserve(2 * expected_);
  }

  Store& store_;
  EventSink& display_;
  EventSink* listener_;
  Run& run_;
  std::size_t expected_ = 0;
};

/// Adds the folders that builds read but the snapshot lacks, and what git says is modified there.
void add_outside_folders(Snapshot& snapshot, const WorkList& work, const Workspace& workspace) {
  for (const auto& build : work.builds) {
    const std::string inside = build.source.lexically_relative(snapshot.top).native() + "/";
    const auto file = snapshot.files.lower_bound(inside);
    const bool covered =
        inside == "./" || (file != snapshot.files.end() && file->first.starts_with(inside));
    if (covered || snapshot.source.outside.contains(build.source)) continue;
    const Snapshot other = take_snapshot(build.source, excluded_paths(workspace));
    snapshot.source.outside[build.source] = other.source.digest;
    for (const auto& path : other.source.modified) {
      snapshot.source.modified.push_back((other.top / path).lexically_relative(snapshot.top));
    }
  }
}

/// What the project file says that a run writes is no part of the source, wherever it lies.
void exclude_outputs(const matrix::Project& project, const RunPlan& plan, Workspace& workspace) {
  const fs::path tree = plan.start.build_dir;
  if (!tree.empty() && !is_within(workspace.source, tree)) workspace.not_source.push_back(tree);
  exclude_packs(plan.work.pack_dir, workspace);
  exclude_packs(plan.work.packed_dir, workspace);
  exclude_results(project, plan.work.cells, workspace);
}

/// A candidate has a folder to itself and no git to ignore files, so new ones there are its
/// outputs.
Strings source_changes(const Snapshot& before, bool is_candidate, const Workspace& workspace) {
  const Snapshot after = take_snapshot(workspace.source, excluded_paths(workspace));
  Strings changes = differences(before.files, after.files);
  if (is_candidate)
    std::erase_if(changes, [&](const auto& path) { return !before.files.contains(path); });
  if (after.source.commit != before.source.commit) changes.emplace_back("HEAD");
  for (const auto& [dir, digest] : before.source.outside) {
    if (digest_of_folder(dir, workspace) != digest) changes.push_back(dir);
  }
  return changes;
}

matrix::PairCoverage coverage_of(const Run& run, const matrix::Matrix& matrix) {
  const auto ran = cells_that_ran(run);
  std::vector<matrix::Cell> cells;
  for (const auto& entry : run.start.cells) {
    if (ran.contains(entry.cell.id())) cells.push_back(entry.cell);
  }
  return matrix::pair_coverage(matrix, cells);
}

}  // namespace

Fd lock_state(const StateDir& state, EventSink& sink, const std::stop_token& stop) {
  state.create();
  Fd lock = try_lock(state.lock());
  if (!lock.is_open()) {
    sink.accept(Notice{.text = "waiting for another assay that is using " + state.root.string()});
    sink.flush();
  }
  for (; !lock.is_open(); lock = try_lock(state.lock())) {
    if (stop.stop_requested()) return lock;
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  remove_tree(state.scratch());  // What a killed run left.
  fs::create_directories(state.scratch());
  return lock;
}

Session::Session(const StateDir& state, EventSink& sink, std::stop_token stop)
    : sink_(sink),
      stop_(std::move(stop)),
      lock_(lock_state(state, sink, stop_)),
      store_(state.database()) {}

void Session::tell(const Notice& notice) {
  sink_.accept(notice);
  sink_.flush();
}

Run Session::perform(const ProjectFile& file, const RunOrder& order, Workspace workspace,
                     EventSink* listener) {
  const auto began = Clock::now();
  const matrix::Project& project = file.project;
  workspace.environment = cleaned(std::move(workspace.environment), project);
  RunPlan plan = plan_run(file, order, workspace);
  RunStart& start = plan.start;
  if (!order.pack_dir.empty()) prepare_for_packs(order.pack_dir);
  exclude_outputs(file.project, plan, workspace);
  Snapshot snapshot = take_snapshot(workspace.source, excluded_paths(workspace));
  add_outside_folders(snapshot, plan.work, workspace);
  save_uncommitted(snapshot, store_, plan.masker);
  start.source = snapshot.source;

  Past past{.durations = store_.durations()};
  Run run;
  if (order.resumes.empty()) {
    store_.accept(run.start = start);
  } else {
    run = reopen(order.resumes, plan, store_, past);
  }
  Recorder recorder(store_, sink_, listener, run);
  sink_.accept(start);
  recorder.flush();
  // At once, so that a run which writes no reports does not leave older ones as the latest.
  if (order.purpose.empty() && !start.list_only) workspace.state.mark_latest(start.id);

  RunContext context(start, plan.work, workspace, plan.masker, snapshot, past);
  for (const auto& warning : plan.warnings) context.warn(warning);
  RunEnd end{.unmatched_tests = execute(context, recorder, stop_)};
  if (order.against && !context.scheduler().has_stopped())
    end.timings = compare_benchmarks(context, *order.against, run.results, recorder, stop_);
  end.warnings = context.warnings();
  end.interrupted = stop_.stop_requested();
  end.source_changes = source_changes(snapshot, start.validation != nullptr, workspace);
  end.images = context.containers().digests();
  if (!order.pack_dir.empty())
    publish_packs(plan.work, workspace.state, end.source_changes.empty());
  end.finished = utc_now();
  end.duration = since(began);

  put_in_order(run);
  const auto pairs = coverage_of(run, project.matrix);
  end.pairs_covered = pairs.covered;
  end.pairs_possible = pairs.possible;
  recorder.accept(end);
  recorder.flush();
  group_failures(run);
  add_history(run, store_);
  return run;
}

Run load_run(Store& store, const std::string& id) {
  Run run = store.load(id);
  group_failures(run);
  add_history(run, store);
  return run;
}

std::string digest_of_folder(const fs::path& dir, const Workspace& workspace) {
  return take_snapshot(dir, excluded_paths(workspace)).source.digest;
}

}  // namespace assay::ci
