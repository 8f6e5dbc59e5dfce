// SPDX-License-Identifier: Apache-2.0
#include <CLI/CLI.hpp>

#include "cli/options.h"
#include "matrix/limits.h"
#include "reports/formats.h"

namespace assay::cli {
namespace {

/// A flag that may be repeated, and takes one value each time.
CLI::Option* add_list(CLI::App& command, const std::string& name, Strings& values,
                      const std::string& kind, const std::string& help) {
  return command.add_option(name, values, help)->type_name(kind)->allow_extra_args(false);
}

std::function<std::string(const std::string&)> whole_number(int least, int most) {
  return [=](const std::string& text) {
    const auto number = parse_integer<int>(text);
    return number && *number >= least && *number <= most
               ? ""
               : "give a whole number from " + std::to_string(least) + " to " +
                     std::to_string(most);
  };
}

void add_seed(CLI::App& command, const std::string& name, std::string& seed,
              const std::string& help) {
  command.add_option(name, seed, help)->type_name("N")->check([](const std::string& text) {
    return parse_integer<std::uint64_t>(text) ? "" : "a seed is a whole number from 0 to 2^64-1";
  });
}

void add_common(CLI::App& command, Options& options) {
  const std::string group = "Common options";
  command.add_flag("--json", options.json, "Print one JSON document on stdout")->group(group);
  command.add_option("-C", options.directory, "Start in this folder")
      ->type_name("DIR")
      ->group(group);
  command.add_option("--config", options.config, "The project file (default: assay.yaml)")
      ->type_name("FILE")
      ->group(group);
  command
      .add_option("--state-dir", options.state_dir,
                  "Where builds, runs and reports are kept (default: $ASSAY_STATE_DIR, or .assay)")
      ->type_name("DIR")
      ->group(group);
}

CLI::App& add_command(CLI::App& app, Options& options, int (*function)(const Options&),
                      const std::string& name, const std::string& help,
                      const std::string& example) {
  CLI::App& command = *app.add_subcommand(name, help);
  command.footer("Example:\n  " + example)->callback([&options, function] {
    options.command = function;
  });
  add_common(command, options);
  return command;
}

void add_selection(CLI::App& command, matrix::Request& request) {
  command.add_option("--plan", request.plan, "A plan of the project file")->type_name("NAME");
  add_list(command, "--cell", request.cells, "AXIS=VALUE",
           "Only cells with these values, or the cell with this id");
}

CLI::Option* add_cell_from(CLI::App& command, Options& options) {
  return command
      .add_option("--cell-from", options.cell_from,
                  "Only the cell of these build settings, such as a config.mk; - is stdin")
      ->type_name("FILE");
}

void add_jobs(CLI::App& command, Options& options) {
  command
      .add_option("-j,--jobs", options.jobs, "Processes at a time (default: the CPUs available)")
      ->type_name("N")
      ->check(whole_number(1, 1024));
}

void add_run(CLI::App& app, Options& options) {
  auto& run = add_command(app, options, run_command, "run",
                          "Build and test the cells of a plan (default: the first)",
                          "assay run --cell onednn=on --suite unit --test 'Conv.*' --seed 7");
  ci::RunOrder& order = options.order;
  add_selection(run, order.request);
  add_list(run, "--suite", order.request.suites, "NAME", "Only this suite");
  add_list(run, "--test", order.tests.patterns, "GLOB", "Only tests whose names match");
  add_seed(run, "--seed", order.tests.seed, "The run's seed (default: a random one)");
  add_seed(run, "--test-seed", order.tests.test_seed, "Give every test this seed of its own");
  run.add_flag("--failed", options.failed, "Only what failed, or was left undone, in the last run")
      ->excludes("--plan", "--cell", "--suite", "--test");
  add_cell_from(run, options)->excludes("--failed");
  run.add_option_function<std::string>(
         "--shard",
         [&order](const std::string& text) { order.tests.shard = *ci::Shard::parse(text); },
         "Only the I-th of N parts of the tests")
      ->type_name("I/N")
      ->check([](const std::string& text) {
        return ci::Shard::parse(text) ? "" : "give I/N, with I from 1 to N";
      });
  run.add_option("--retries", order.tests.retries,
                 "Try a failed test again up to N times; a pass is then flaky")
      ->type_name("N")
      ->check(whole_number(0, matrix::limits::retries));
  run.add_flag("--fail-fast", order.tests.fail_fast, "Stop at the first failure");
  run.add_flag("--strict", order.strict,
               "Unmet needs make the run incomplete, and a flaky test fails it");
  run.add_flag("--list", order.tests.list_only,
               "Build, and list the tests instead of running them");
  run.add_flag("--dry-run", options.dry_run, "Only show the builds, cells and suites")
      ->excludes("--list");
  run.add_option("--build-dir", order.build_dir, "Test this tree as it is, and build nothing")
      ->type_name("DIR");
  run.add_flag("--resume", options.resume, "Go on with the last run where it stopped")
      ->excludes("--plan", "--cell", "--suite", "--test", "--seed", "--test-seed", "--failed",
                 "--shard", "--retries", "--strict", "--list", "--dry-run", "--build-dir");
  add_jobs(run, options);
}

void add_init(CLI::App& app, Options& options) {
  auto& init = add_command(app, options, init_command, "init",
                           "Look at a project and write its assay.yaml", "assay init && assay run");
  init.add_option("-o,--output", options.output, "Write it to this file; - prints it")
      ->type_name("FILE");
  init.add_flag("--force", options.force, "Replace a file that exists");
}

void add_commands(CLI::App& app, Options& options) {
  add_init(app, options);
  add_selection(add_command(app, options, matrix_command, "matrix", "List the cells",
                            "assay matrix --plan pr"),
                options.order.request);
  add_cell_from(*app.get_subcommand("matrix"), options);
  add_run(app, options);

  auto& show = add_command(app, options, show_command, "show",
                           "Show the last run, or a run or failure", "assay show 3f9a1c2e");
  show.add_option("ID", options.id, "A run, failure or group; a unique start is enough")
      ->type_name("");
  show.add_flag("--diff", options.diff, "Print the run's uncommitted changes instead");

  auto& report =
      add_command(app, options, report_command, "report", "Write a report of a stored run",
                  "assay report --format vote -o reply.txt");
  Strings formats;
  for (const auto& format : reports::all_formats()) formats.emplace_back(format.name);
  report.add_option("ID", options.id, "A run (default: the last)")->type_name("");
  report.add_option("--format", options.format, join(formats, ", ") + " (default: summary)")
      ->type_name("NAME");
  report.add_option("-o,--output", options.output, "Write it to this file")->type_name("FILE");

  auto& repro = add_command(app, options, repro_command, "repro",
                            "Run a failure again, with its source, cell, environment and seeds",
                            "assay repro 3f9a1c2e");
  repro.add_option("ID", options.id, "A failure or group")->type_name("")->required();
  add_jobs(repro, options);

  add_command(app, options, clean_command, "clean", "Remove the build trees", "assay clean --all")
      .add_flag("--all", options.all, "Also remove every stored run and report");
}

[[noreturn]] void refuse(const CLI::App& app, const CLI::ParseError& error) {
  const auto used = app.get_subcommands();
  const Strings unknown = app.remaining();
  if (used.empty() && !unknown.empty() && !unknown[0].starts_with('-')) {
    Strings names;
    for (const auto* command : app.get_subcommands({})) names.push_back(command->get_name());
    throw UserError(
        {.cause = "unknown command '" + unknown[0] + "'", .hint = did_you_mean(unknown[0], names)});
  }
  const Strings extra = app.remaining(true);
  throw UserError(
      {.cause = extra.empty() ? error.what() : "unexpected: " + shell_join(extra),
       .hint = "see 'assay " + (used.empty() ? "" : used[0]->get_name() + " ") + "--help'"});
}

}  // namespace

std::optional<int> parse_flags(int argc, const char* const* argv, Options& options) {
  CLI::App app(
      "Proves a release candidate: builds every configuration, runs the suites, and turns\n"
      "each failure into a seed, a backtrace and a reproduction.",
      "assay");
  app.set_version_flag("--version", "assay " ASSAY_VERSION);
  app.require_subcommand(1);
  add_common(app, options);
  add_commands(app, options);
  app.footer(
      "Example:\n  assay run --plan full\n\n"
      "Exit codes: 0 all is well, 1 the project failed, 2 wrong usage or input,\n"
      "3 the work could not be completed, 130 interrupted.");
  options.order.version = ASSAY_VERSION;
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    refuse(app, error);
  }
  return std::nullopt;
}

}  // namespace assay::cli
