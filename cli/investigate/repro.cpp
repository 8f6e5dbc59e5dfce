// SPDX-License-Identifier: Apache-2.0
#include "ci/investigate/from_log.h"
#include "ci/investigate/shell_line.h"
#include "ci/pipeline/jenkins_build.h"
#include "ci/runner/debugger.h"
#include "ci/runner/variables.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/investigate/debugger.h"
#include "cli/investigate/inquiry.h"
#include "cli/pipeline/bundles.h"
#include "cli/pipeline/imported.h"
#include "reports/investigate/documents.h"
#include "reports/json.h"
#include "reports/terminal.h"
#include "support/url.h"

namespace assay::cli {
namespace {

struct ReproFlags {
  Subject subject;
  std::string log;
  ci::LogOrder from;
  bool debug = false;
  bool locals = false;
  bool print = false;
};

int print_command(ci::Session& session, const ci::Replay& replay, const Options& options) {
  const std::string line =
      ci::shell_line(ci::commands_for(session, replay), replay.experiment, current_environment());
  for (const auto& caveat : replay.caveats) session.tell({.text = caveat});
  print(options.json ? reports::command_json(line, replay.caveats) : line + "\n");
  return exit_ok;
}

int replay_as_asked(ci::Session& session, ci::Replay replay, const Options& options,
                    const ReproFlags& flags) {
  if (flags.print) return print_command(session, replay, options);
  if (flags.debug || flags.locals) {
    if (replay.original.stage != ci::Stage::test && replay.original.stage != ci::Stage::program)
      throw UserError({.cause = ci::subject_of(replay.original) + " is no test to debug",
                       .hint = "--print gives its command"});
    ci::require_gdb(replay.experiment.workspace.environment);
  }
  replay.experiment.order.tests.locals =
      flags.locals || (flags.debug && !replay.original.signal.empty());
  if (flags.debug) become_debugger(ci::commands_for(session, replay), replay.experiment.workspace);

  const ci::Reproduction reproduction = ci::reproduce(session, replay);
  print_either(
      options, [&] { print(reports::repro_json(reproduction)); },
      [&](const reports::Style& style) {
        return reports::repro_summary(reproduction, replay.original, style);
      });
  using Finding = ci::Reproduction::Finding;
  if (reproduction.finding == Finding::not_run) return exit_incomplete;
  return reproduction.finding == Finding::passed ? exit_ok : exit_subject_failed;
}

auto replayer(const Options& options, const ReproFlags& flags) {
  return [&](const ci::Inquiry& inquiry) {
    return replay_as_asked(inquiry.session, ci::replay_of(inquiry), options, flags);
  };
}

int repro_from_bundle(const Options& options, const ReproFlags& flags, std::string_view bytes) {
  const std::string name = name_of_input(flags.log);
  const matrix::Request& request = flags.from.request;
  if (!request.cells.empty() || !request.suites.empty() || !flags.from.commit.empty()) {
    throw UserError({.place = {.file = name},
                     .cause = "a bundle knows its cells, suites and commit",
                     .hint = "leave out --cell, --suite and --commit, and name a failure's ID"});
  }
  ci::Bundle bundle = open_bundle(bytes, name, locate(options));
  Subject subject = flags.subject;
  subject.id = failure_named(bundle.run, subject.id, name);
  return inquire_into(options, std::move(bundle), subject, replayer(options, flags));
}

int repro_from_elsewhere(const Options& options, const ReproFlags& flags) {
  const Locations locations = locate(options);
  const auto build = ci::JenkinsBuild::open(flags.log, current_environment());
  const std::string source = build ? build->bundle_url() : flags.log;
  const std::string bytes =
      source.empty() ? ""
                     : fetch(source, locations, [](auto /*head*/) { return ci::largest_bundle; });
  if (ci::is_bundle(bytes)) return repro_from_bundle(options, flags, bytes);

  const ci::Experiment base = present_project(locations, options);
  const std::string name = name_of_input(flags.log);
  const Masker masker = ci::masker_for(base.file.project, base.workspace.environment);
  ci::LogReader reader(name, masker);
  reader.feed(bytes);
  const ci::Triage log = build ? build->triage(name, masker, {}) : reader.finish();
  ci::LogOrder order = flags.from;
  order.failure = flags.subject.id;
  return in_session(options, locations, [&](ci::Session& session) {
    return replay_as_asked(session, ci::replay_from_log(session, log, order, base), options, flags);
  });
}

int repro_command(const Options& options, const ReproFlags& given) {
  ReproFlags flags = given;
  std::string& id = flags.subject.id;
  if (flags.debug && options.json)
    throw UserError({.cause = "--debug opens gdb, and so gives no JSON",
                     .hint = "leave out --json, or use --locals"});
  if (flags.log.empty() && (is_url(id) || ci::is_bundle_file(locate(options).start / id)))
    std::swap(flags.log, id);
  if (!flags.log.empty()) return repro_from_elsewhere(options, flags);
  if (id.empty())
    throw UserError({.cause = "repro needs a failure's ID, or --from LOG",
                     .hint = "'assay show' lists the last run's failures"});
  return inquire(options, flags.subject, replayer(options, flags));
}

}  // namespace

void add_repro(CommandLine& program) {
  const auto flags = std::make_shared<ReproFlags>();
  auto command =
      program.command("repro", "Run a failure again, with its source, cell, environment and seeds",
                      "assay repro 3f9a1c2e", flags, repro_command);
  command.text("ID", "", flags->subject.id, "A failure or group; with --from, also a test");
  command.text("--from", "LOG", flags->log,
               "Take the failure from this log, bundle, URL or Jenkins build; - is stdin");
  add_trust_flag(command, flags->subject);
  command.list("--cell", "AXIS=VALUE", flags->from.request.cells, "The log's cell").needs("--from");
  command.text("--commit", "REF", flags->from.commit, "The log's commit").needs("--from");
  command.list("--suite", "NAME", flags->from.request.suites, "The suite of the log's test")
      .needs("--from");
  command.flag("--locals", flags->locals, "Add the variables of the failing frames to the record");
  command.flag("--debug", flags->debug, "Open gdb on it").excludes({"--locals"});
  command.flag("--print", flags->print, "Build, and print a shell command that needs no assay")
      .excludes({"--locals", "--debug"});
  command.jobs();
}

}  // namespace assay::cli
