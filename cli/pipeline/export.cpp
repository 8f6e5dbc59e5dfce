// SPDX-License-Identifier: Apache-2.0
#include <fmt/format.h>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/pipeline/bundles.h"
#include "reports/pipeline/documents.h"

namespace assay::cli {
namespace {

struct ExportFlags {
  std::string id;
  std::string output;
  ci::ExportChoice choice;
};

int export_command(const Options& options, const ExportFlags& flags) {
  if (flags.output == "-" && options.json)
    throw UserError({.cause = "-o - and --json both need standard output",
                     .hint = "give -o a file, or leave out --json"});
  const Locations locations = locate(options);
  const ci::Run run = read_stored(locations, flags.id).run;
  ci::Store store(locations.state.database());
  const std::string file = flags.output.empty() ? run.start.id + ".assay" : flags.output;
  save_bundle(ci::export_run(store, locations.state, run.start.id, flags.choice), file, locations);
  if (file == "-") return exit_ok;

  print_either(
      options, [&] { print(reports::export_json(run, file)); },
      [&](const reports::Style& style) {
        const std::string shard = run.start.shard.empty() ? "" : ", shard " + run.start.shard + ",";
        std::string text =
            style.status("Exported", fmt::format("run {}{} to {}", run.start.id, shard, file),
                         reports::Tone::good);
        if (flags.choice.diff || run.start.source.modified.empty()) return text;
        return text + style.status("Note",
                                   "repro elsewhere needs --diff, for the changes to " +
                                       list_some(run.start.source.modified, 3),
                                   reports::Tone::warning);
      });
  return exit_ok;
}

}  // namespace

void add_export(CommandLine& program) {
  const auto flags = std::make_shared<ExportFlags>();
  auto command = program.command("export", "Write a run as one file, for merge and repro elsewhere",
                                 "assay export -o shard-1.assay", flags, export_command);
  command.text("ID", "", flags->id, "A run, or a failure of it (default: the last run)");
  command.text("-o,--output", "FILE", flags->output,
               "The bundle (default: RUN.assay); - is stdout");
  add_export_flags(command, flags->choice);
}

}  // namespace assay::cli
