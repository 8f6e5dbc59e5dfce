// SPDX-License-Identifier: Apache-2.0
#include <algorithm>

#include "ci/investigate/against.h"
#include "ci/investigate/experiment.h"
#include "ci/investigate/rerun.h"
#include "ci/runner/containers/engine.h"
#include "ci/runner/resumption.h"
#include "ci/runner/variables.h"
#include "cli/cell_choice.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/pipeline/run_flags.h"
#include "cli/verdict.h"
#include "matrix/limits.h"
#include "reports/gaps.h"
#include "reports/json.h"
#include "reports/previews.h"
#include "reports/terminal.h"

namespace assay::cli {
namespace {

struct RunFlags {
  CellChoice cells;
  ci::RunOrder order;
  PipelineFlags pipeline;
  bool failed = false;
  bool resume = false;
  bool dry_run = false;
  std::string engine;
  std::string against;
};

/// The tests go to stdout, and all that kept others from being listed to stderr.
int print_listing(ci::Run run, const Options& options) {
  const auto is_listed = [](const ci::Result& result) { return !result.test.empty(); };
  std::vector<ci::Result> tests;
  std::ranges::copy_if(run.results, std::back_inserter(tests), is_listed);
  std::erase_if(run.results, is_listed);
  Strings gaps = reports::gaps_in_run(run);
  for (const auto& pattern : run.end.unmatched_tests)
    gaps.push_back("no test matches '" + pattern + "'");

  const reports::Style style = style_for(STDERR_FILENO, options);
  print_to_stderr(reports::group_blocks(run, style));
  for (const auto& gap : gaps)
    print_to_stderr(style.status("Not listed", gap, reports::Tone::warning));
  print(options.json ? reports::listing_json(tests, gaps) : reports::listing_text(tests));
  // Judged as a run in which every listed test passed.
  if (!tests.empty()) run.results.push_back({.outcome = ci::Outcome::passed});
  return exit_code_of(run);
}

std::string folder_of_packs(const Locations& locations, const std::string& given) {
  if (given.empty()) return {};
  fs::path dir = fs::weakly_canonical(locations.start / given);
  if (!dir.has_filename()) dir = dir.parent_path();
  if (fs::exists(dir) && !fs::is_directory(dir)) {
    throw UserError(
        {.cause = given + " is no folder", .hint = "name the folder that holds the packs"});
  }
  return dir;
}

/// As `--build` names them: empty for all.
Strings builds_chosen_by(const ci::RunStart& run, const matrix::Project& project) {
  if (run.other_builds.empty()) return {};
  Strings names = {"none"};
  for (const auto& build : project.builds) {
    if (!contains(run.other_builds, build.name)) names.push_back(build.name);
  }
  return names;
}

int run_command(const Options& options, const RunFlags& flags) {
  const Locations locations = locate(options);
  // The last run may be a candidate's, made where there is no project file.
  if (!fs::exists(locations.config) && fs::exists(locations.state.database())) {
    ci::RunOrder unused;
    if (flags.resume) ci::order_to_resume(read_stored(locations, "").run.start);
    if (flags.failed) ci::narrow_to_failures(unused, read_stored(locations, "").run);
  }
  if (!flags.against.empty() && flags.pipeline.on == "slurm")
    throw UserError({.cause = "--against does not work with --on slurm",
                     .hint = "run the comparison on one machine, as inside one job"});
  prepare_pipeline(flags.pipeline, flags.order, locations);
  const ci::ProjectFile file = read_project(locations, options);
  ci::RunOrder order = flags.order;
  order.version = options.version;
  choose_cells(flags.cells, options, locations, file.project, order);
  const Interrupts interrupts;
  order.project_name = locations.root.filename();
  if (!order.build_dir.empty())
    order.build_dir = fs::weakly_canonical(locations.start / order.build_dir);
  order.pack_dir = folder_of_packs(locations, order.pack_dir);
  order.packed_dir = folder_of_packs(locations, order.packed_dir);

  if (!order.baseline.empty()) order.baseline = stored_run_named(locations, order.baseline);
  if (flags.failed) ci::narrow_to_failures(order, read_stored(locations, "").run);
  if (flags.dry_run) {
    const ci::RunPlan plan = ci::plan_run(file, order, make_workspace(locations, options));
    print(options.json ? reports::plan_json(plan) : reports::plan_text(plan));
    return exit_ok;
  }

  reports::Progress progress = make_progress(options);
  ci::Session session(locations.state, progress, interrupts.token());
  if (interrupts.token().stop_requested()) return exit_interrupted;
  ci::Workspace workspace = make_workspace(locations, options);
  std::string revision = flags.against;
  std::string revision_name = flags.against;
  if (flags.resume) {
    const ci::RunStart earlier = read_stored(locations, "").run.start;
    order = ci::order_to_resume(earlier);
    order.builds = builds_chosen_by(earlier, file.project);
    order.tests.fail_fast = flags.order.tests.fail_fast;
    order.pack_dir = earlier.pack_dir;
    order.packed_dir = earlier.packed_dir;
    revision = earlier.against_commit;
    revision_name = earlier.against;
    workspace.environment = ci::restored(earlier.environment, workspace.environment, file.project);
  }
  if (!flags.engine.empty()) workspace.environment[ci::engine_variable] = flags.engine;
  try {
    if (!revision.empty())
      ci::hold_against(order, revision, revision_name, session, file, workspace);
  } catch (const ci::Interrupted&) {
    session.tell({.text = "before the baseline was built", .verb = "Interrupted"});
    if (options.json)
      print(reports::error_json({.cause = "interrupted before the baseline was built"}));
    return exit_interrupted;
  }
  const ci::Run run = perform_as_asked(flags.pipeline, options, session, file, order,
                                       std::move(workspace), progress, interrupts.token());
  if (run.start.list_only) return print_listing(run, options);
  write_reports(run, locations);
  return print_verdict(run, options, locations.state);
}

}  // namespace

void add_run(CommandLine& program) {
  const auto flags = std::make_shared<RunFlags>();
  auto run = program.command("run", "Build and test the cells of a plan (default: the first)",
                             "assay run --cell onednn=on --suite unit --test 'Conv.*' --seed 7",
                             flags, run_command);
  ci::RunOrder& order = flags->order;
  add_selection_flags(run, flags->cells.request);
  run.list("--suite", "NAME", flags->cells.request.suites, "Only this suite");
  run.list("--build", "NAME", order.builds, "Only this build and its suites; none for no build");
  run.list("--test", "GLOB", order.tests.patterns, "Only tests whose names match");
  run.seed("--seed", order.tests.seed, "The run's seed (default: a random one)");
  run.seed("--test-seed", order.tests.test_seed, "Give every test this seed of its own");
  run.flag("--failed", flags->failed, "Only what failed, or was left undone, in the last run")
      .excludes({"--plan", "--cell", "--suite", "--test"});
  add_cell_from_flag(run, flags->cells).excludes({"--failed"});
  run.call(
         "--shard", "I/N",
         [&order](const std::string& text) { order.tests.shard = *ci::Shard::parse(text); },
         "Only the I-th of N parts of the tests")
      .check([](const std::string& text) {
        return ci::Shard::parse(text) ? "" : "give I/N, with I from 1 to N";
      });
  run.call(
         "--retries", "N",
         [&order](const std::string& text) { order.tests.retries = parse_integer<int>(text); },
         "Try a failed test again up to N times; a pass is then flaky")
      .check(whole_number(0, matrix::limits::retries));
  run.flag("--fail-fast", order.tests.fail_fast, "Stop at the first failure");
  run.flag("--strict", order.strict,
           "Unmet needs make the run incomplete, and a flaky test fails it");
  run.flag("--list", order.tests.list_only, "Build, and list the tests instead of running them");
  run.flag("--dry-run", flags->dry_run, "Only show the builds, cells and suites")
      .excludes({"--list"});
  run.text("--build-dir", "DIR", order.build_dir, "Test this tree as it is, and build nothing");
  run.text("--pack", "DIR", order.pack_dir, "Only build, and write a pack of each build into DIR")
      .excludes({"--build-dir", "--list", "--test", "--shard", "--failed"});
  run.text("--packed", "DIR", order.packed_dir, "Test the packs in DIR, and build nothing")
      .excludes({"--build-dir", "--pack"});
  run.text("--engine", "NAME", flags->engine,
           "The container engine (default: $ASSAY_CONTAINER_ENGINE, or the first that works)")
      .one_of(ci::engine_names());
  run.text("--baseline", "RUN", order.baseline,
           "Say whether this run, or the last one of this commit, has each failure too");
  run.text("--against", "REF", flags->against,
           "Compare the benchmarks with those of this commit; a slowdown fails the run")
      .check([](const std::string& name) {
        return name.empty() ? "give a commit, tag or branch" : "";
      })
      .excludes({"--failed", "--list", "--dry-run", "--build-dir", "--pack", "--packed"});
  run.flag("--resume", flags->resume, "Go on with the last run where it stopped")
      .excludes({"--plan", "--cell", "--suite", "--build", "--test", "--seed", "--test-seed",
                 "--failed", "--shard", "--retries", "--strict", "--list", "--dry-run",
                 "--build-dir", "--baseline", "--against", "--pack", "--packed"});
  add_pipeline_flags(run, flags->pipeline);
  run.jobs();
}

}  // namespace assay::cli
