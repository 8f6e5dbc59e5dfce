// SPDX-License-Identifier: Apache-2.0
#include "cli/pipeline/run_flags.h"

#include "ci/pipeline/tasks.h"

namespace assay::cli {
namespace {

void refuse_with_slurm(const ci::RunOrder& order) {
  const std::array<std::pair<const char*, bool>, 8> flags = {{
      {"--shard", order.tests.shard.count > 1},
      {"--list", order.tests.list_only},
      {"--fail-fast", order.tests.fail_fast},
      {"--failed", !order.tests.only.empty()},
      {"--resume", !order.resumes.empty()},
      {"--build-dir", !order.build_dir.empty()},
      {"--pack", !order.pack_dir.empty()},
      {"--packed", !order.packed_dir.empty()},
  }};
  for (const auto& [name, is_given] : flags) {
    if (is_given)
      throw UserError({.cause = std::string(name) + " does not work with --on slurm",
                       .hint = "leave out one of the two"});
  }
}

}  // namespace

void add_pipeline_flags(CommandLine& run, PipelineFlags& flags) {
  run.text("--export", "FILE", flags.bundle, "Also write the run as a bundle")
      .check([](const std::string& name) { return name == "-" ? "give a file" : ""; })
      .excludes({"--dry-run", "--list"});
  add_export_flags(run, flags.choice);
  run.text("--on", "WHERE", flags.on, "local (the default), or slurm to submit builds and shards")
      .one_of({"local", "slurm"});
  run.number("--shards", flags.slurm.shards, 1, ci::most_shards,
             "With --on slurm: jobs that share the tests of one build (default: 2)")
      .needs("--on");
  run.list("--sbatch", "ARG", flags.slurm.sbatch,
           "With --on slurm: an argument for sbatch, as in --sbatch=--partition=gpu")
      .needs("--on");
}

void prepare_pipeline(const PipelineFlags& flags, const ci::RunOrder& order,
                      const Locations& locations) {
  if (flags.on == "slurm") refuse_with_slurm(order);
  if (!flags.bundle.empty()) check_bundle_name(flags.bundle, locations);
  const fs::path bundle = locations.start / flags.bundle;
  if (!flags.bundle.empty() && ci::is_bundle_file(bundle) && !fs::is_symlink(bundle))
    fs::remove(bundle);
}

ci::Run perform_as_asked(const PipelineFlags& flags, const Options& options, ci::Session& session,
                         const ci::ProjectFile& file, const ci::RunOrder& order,
                         ci::Workspace workspace, ci::EventSink& progress,
                         const std::stop_token& stop) {
  const Locations locations = locate(options);
  const std::string not_source = value_of(workspace.environment, "ASSAY_NOT_SOURCE");
  for (const auto path : split(not_source, ':')) workspace.not_source.emplace_back(path);
  ci::Run run;
  if (flags.on == "slurm") {
    refuse_with_slurm(order);
    ci::SlurmOrder how = flags.slurm;
    how.cpus = options.jobs;
    how.command = {program_dir() / "assay", "run", "-C", locations.root, "--config", file.path};
    const ci::Bundle merged =
        ci::run_on_slurm(file, order, how, std::move(workspace), session.store(), progress, stop);
    ci::import_run(merged, session.store(), locations.state);
    run = ci::load_run(session.store(), merged.run.start.id);
  } else {
    run = session.perform(file, order, std::move(workspace));
  }
  if (!flags.bundle.empty()) {
    save_bundle(ci::export_run(session.store(), locations.state, run.start.id, flags.choice),
                flags.bundle, locations);
  }
  return run;
}

}  // namespace assay::cli
