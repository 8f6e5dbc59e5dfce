// SPDX-License-Identifier: Apache-2.0
#include "ci/pipeline/tasks.h"
#include "cli/cell_choice.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "reports/pipeline/documents.h"
#include "reports/pipeline/jenkinsfile.h"
#include "support/encoding.h"
#include "support/input.h"

namespace assay::cli {
namespace {

constexpr std::size_t largest_jenkinsfile = std::size_t{1} << 20U;

struct JenkinsFlags {
  std::string output;
  int shards = 0;
  bool check = false;
  bool force = false;
};

struct TasksFlags {
  ci::RunOrder order{.strict = true};
  int shards = 1;
};

/// Jenkins starts at the top of the checkout, which need not be the project's root.
Strings location_flags(const Locations& locations) {
  fs::path top = locations.root;
  while (top.has_relative_path() && !fs::exists(top / ".git")) top = top.parent_path();
  if (!top.has_relative_path()) top = locations.root;
  Strings flags;
  const fs::path config = locations.config.lexically_relative(locations.root);
  if (top != locations.root || config != "assay.yaml")
    flags = {"-C", locations.root.lexically_relative(top)};
  if (config != "assay.yaml") flags.insert(flags.end(), {"--config", config});
  return flags;
}

reports::JenkinsChoices choices_for(const std::optional<std::string>& present,
                                    const std::string& name, const JenkinsFlags& flags) {
  const auto kept = present ? reports::choices_in(*present) : std::nullopt;
  if (present && !trim(*present).empty() && !kept && !flags.force && !flags.check) {
    throw UserError({.place = {.file = name},
                     .cause = "it has no 'BEGIN own steps' and 'END own steps', so all of it "
                              "would be lost",
                     .hint = "put the marks back, name another file with -o, or pass --force"});
  }
  reports::JenkinsChoices choices = kept.value_or(reports::JenkinsChoices());
  if (flags.shards > 0) choices.shards = flags.shards;
  return choices;
}

int jenkins_command(const Options& options, const JenkinsFlags& flags) {
  const Locations locations = locate(options);
  const ci::ProjectFile file = read_project(locations, options);
  const bool prints = flags.output == "-";
  const fs::path path = prints || flags.output.empty() ? locations.root / "Jenkinsfile"
                                                       : locations.start / flags.output;
  const std::string name = path.lexically_relative(locations.start);
  const auto present = fs::is_regular_file(path)
                           ? std::optional(read_input(path, largest_jenkinsfile))
                           : std::nullopt;
  JenkinsFlags asked = flags;
  asked.force = flags.force || prints;
  const std::string text = reports::jenkinsfile(file.project, location_flags(locations),
                                                choices_for(present, name, asked));
  if (prints && !flags.check) {
    print(options.json ? reports::jenkinsfile_json("", "written", text) : text);
    return exit_ok;
  }

  const bool is_current = present && decode_text(*present) == text;
  const bool is_stale = flags.check && !is_current;
  if (!is_current && !flags.check) write_file(path, text);
  std::string status = is_stale ? "stale" : "written";
  if (is_current) status = "current";
  print_either(
      options, [&] { print(reports::jenkinsfile_json(name, status, text)); },
      [&](const reports::Style& style) {
        return is_stale ? style.status("Stale", name + ": 'assay pipeline jenkins' writes it anew",
                                       reports::Tone::bad)
                        : style.status(is_current ? "Current" : "Wrote", name, reports::Tone::good);
      });
  return is_stale ? exit_subject_failed : exit_ok;
}

int tasks_command(const Options& options, const TasksFlags& flags) {
  const Locations locations = locate(options);
  const ci::ProjectFile file = read_project(locations, options);
  const ci::Workspace workspace = make_workspace(locations, options);
  const ci::RunPlan plan = ci::plan_run(file, flags.order, workspace);
  const auto tasks = ci::cut_into_tasks(file.project, plan, workspace.environment, flags.shards);
  print(options.json ? reports::tasks_json(tasks, plan.start.seed)
                     : reports::tasks_text(tasks, plan.start.seed));
  return exit_ok;
}

}  // namespace

void add_pipeline(CommandLine& program) {
  auto group = program.group("pipeline", "Spread a run over a CI system's machines",
                             "assay pipeline jenkins");

  const auto own = std::make_shared<JenkinsFlags>();
  auto jenkins = group.command("jenkins", "Write the Jenkinsfile, keeping its own steps",
                               "assay pipeline jenkins --shards 4", own, jenkins_command);
  jenkins.text("-o,--output", "FILE", own->output, "Default: Jenkinsfile in the root; - is stdout");
  jenkins.number("--shards", own->shards, 1, ci::most_shards,
                 "Agents that share the tests of one build (default: as before, or 2)");
  jenkins.flag("--check", own->check, "Write nothing, and exit with 1 if the file is stale");
  jenkins.flag("--force", own->force, "Replace a file that assay did not write");

  const auto flags = std::make_shared<TasksFlags>();
  auto tasks = group.command("tasks", "List the builds and shards of a plan, with what each needs",
                             "assay pipeline tasks --plan full --shards 4", flags, tasks_command);
  add_selection_flags(tasks, flags->order.request);
  tasks.list("--suite", "NAME", flags->order.request.suites, "Only this suite");
  tasks.seed("--seed", flags->order.tests.seed, "The run's seed (default: a random one)");
  tasks.number("--shards", flags->shards, 1, ci::most_shards, "Parts of each build's tests");
}

}  // namespace assay::cli
