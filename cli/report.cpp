// SPDX-License-Identifier: Apache-2.0
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/investigate/issue.h"
#include "cli/locations.h"
#include "reports/formats.h"
#include "reports/json.h"

namespace assay::cli {
namespace {

struct ReportFlags {
  std::string id;
  std::string format;
  std::string output;
  IssueFlags issue;
};

/// The issue is no part of `all_formats`: it asks the machine, and is about one failure.
Strings format_names() {
  Strings names;
  for (const auto& format : reports::all_formats()) names.emplace_back(format.name);
  names.emplace_back("issue");
  return names;
}

std::string format_for(const fs::path& output) {
  const std::string ending = to_lower(output.extension().string());
  for (const auto& format : reports::all_formats()) {
    if (!ending.empty() && fs::path(format.file).extension() == ending)
      return std::string(format.name);
  }
  return "summary";
}

/// The folder is named by `-o`, since it cannot be printed.
int write_folder(const reports::Format& format, const ci::Run& run, const Locations& locations,
                 const Options& options, const std::string& output) {
  const fs::path dir = (locations.start / output).lexically_normal();
  if (output.empty() || output == "-")
    throw UserError({.cause = "this format is a folder, which cannot be printed",
                     .hint = "name one with -o DIR"});
  if (fs::exists(dir) && !fs::is_directory(dir))
    throw UserError({.place = {.file = output},
                     .cause = "this is a file, and the format is a folder",
                     .hint = "name a folder, or use --format html for one file"});
  format.write_folder(run, read_background(run, locations), dir);
  if (options.json) print(reports::folder_json(std::string(format.name), dir));
  return exit_ok;
}

int report_command(const Options& options, const ReportFlags& flags) {
  const std::string usual = options.json ? "json" : format_for(flags.output);
  const std::string name = flags.format.empty() ? usual : to_lower(flags.format);
  if (!contains(format_names(), name))
    throw UserError({.cause = "unknown format '" + flags.format + "'",
                     .hint = did_you_mean(name, format_names())});
  if (name != "issue" && (flags.issue.disclosure.diff || flags.issue.disclosure.locals))
    throw UserError({.cause = "--diff and --locals are for --format issue",
                     .hint = "add --format issue, or leave them out"});
  const Locations locations = locate(options);
  const Stored stored = read_stored(locations, flags.id);
  std::string text = name == "issue" ? write_issue(stored, locations, options, flags.issue) : "";
  for (const auto& format : reports::all_formats()) {
    if (format.name != name) continue;
    if (format.write_folder)
      return write_folder(format, stored.run, locations, options, flags.output);
    format.write(stored.run, read_background(stored.run, locations),
                 [&](std::string_view piece) { text += piece; });
  }
  const bool to_file = !flags.output.empty() && flags.output != "-";
  if (to_file) write_file(locations.start / flags.output, text);
  if (options.json && name != "json") {
    print(reports::wrapped_json(name, text));
  } else if (options.json || !to_file) {
    print(text);
  }
  return exit_ok;
}

}  // namespace

void add_report(CommandLine& program) {
  const auto flags = std::make_shared<ReportFlags>();
  auto command = program.command("report", "Write a report of a stored run",
                                 "assay report --format vote -o reply.txt", flags, report_command);
  command.text("ID", "", flags->id, "A run (default: the last), or for an issue a failure");
  command.text("--format", join(format_names(), "|"), flags->format,
               "The report (default: by the ending of -o, else summary)");
  command.flag("--diff", flags->issue.disclosure.diff, "Put the uncommitted changes in an issue");
  command.flag("--locals", flags->issue.disclosure.locals,
               "Put the failure's variables in an issue");
  command.flag("--offline", flags->issue.offline, "Do not load the project's URLs for an issue");
  command.text("-o,--output", "PATH", flags->output,
               "Write it to this file, or html-folder to this folder");
}

}  // namespace assay::cli
