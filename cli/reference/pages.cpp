// SPDX-License-Identifier: Apache-2.0
#include <fmt/format.h>

#include "cli/reference/reference.h"

namespace assay::cli {
namespace {

using Rows = std::vector<std::pair<std::string, std::string>>;

std::string usage_of(const CommandDescription& command) {
  std::string usage = name_of(command) + " [FLAG...]";
  for (const auto& flag : command.flags) {
    if (!flag.is_positional()) continue;
    const std::string name = flag.names.front() + (flag.is_repeated ? "..." : "");
    usage += flag.is_required ? fmt::format(" {}", name) : fmt::format(" [{}]", name);
  }
  return usage;
}

Rows flags_of(const CommandDescription& command, bool common) {
  Rows rows;
  for (const auto& flag : command.flags) {
    if (flag.is_common != common) continue;
    const bool repeats = flag.is_repeated && !flag.is_positional();
    rows.emplace_back(trim(fmt::format("{} {}", join(flag.names, ", "), flag.kind)),
                      flag.help + (repeats ? ". Can be repeated" : ""));
  }
  return rows;
}

Rows exit_codes() {
  return {{"0", "All is well"},
          {"1", "The project failed: a build, a test, a check or a vote"},
          {"2", "Wrong usage or input"},
          {"3", "The work could not be completed"},
          {"130", "Interrupted, by Ctrl-C, SIGTERM or SIGHUP"}};
}

Rows variables() {
  return {{"ASSAY_STATE_DIR", "The default of --state-dir"},
          {"ASSAY_CONTAINER_ENGINE", "The default of --engine"},
          {"NO_COLOR", "Turns colour off"},
          {"TMPDIR", "Where downloads lie while a command runs"},
          {"http_proxy, https_proxy, no_proxy, SSL_CERT_FILE", "How URLs are reached"}};
}

std::string roff(std::string_view text) {
  return "\\&" + replace_all(replace_all(replace_all(text, "\\", "\\e"), "-", "\\-"), "'", "\\(aq");
}

std::string roff_list(const Rows& rows) {
  std::string text;
  for (const auto& [term, meaning] : rows)
    text += fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff(term), roff(meaning));
  return text;
}

std::string table(std::string_view heading, const Rows& rows) {
  if (rows.empty()) return {};
  std::string text = fmt::format("\n| {} | Meaning |\n|---|---|\n", heading);
  for (const auto& [term, meaning] : rows) {
    text += fmt::format("| `{}` | {} |\n", replace_all(term, "|", "\\|"),
                        replace_all(replace_all(meaning, "|", "\\|"), "*", "\\*"));
  }
  return text;
}

}  // namespace

std::string man_page(const CommandDescription& program, const std::string& version) {
  std::string text = fmt::format(
      ".TH ASSAY 1 \"\" \"assay {}\"\n.nh\n.ad l\n.SH NAME\nassay \\- prove a release candidate\n"
      ".SH SYNOPSIS\n.B assay\nCOMMAND [FLAG...]\n.SH DESCRIPTION\n{}\n.SH OPTIONS\n"
      "Every command takes these, and \\fB\\-\\-help\\fR.\n{}.SH COMMANDS\n",
      version, roff(program.summary), roff_list(flags_of(program, true)));
  for (const auto& command : flattened(program)) {
    if (!command.commands.empty()) continue;
    text += fmt::format(".SS {}\n{}.\n{}.PP\nExample: {}\n", roff(usage_of(command)),
                        roff(command.summary), roff_list(flags_of(command, false)),
                        roff(command.example));
  }
  return text + ".SH EXIT STATUS\n" + roff_list(exit_codes()) + ".SH ENVIRONMENT\n" +
         roff_list(variables()) + ".SH FILES\n" +
         roff_list({{"assay.yaml", "The project file"},
                    {".assay/", "Build trees, stored runs and reports"}}) +
         ".SH SEE ALSO\nThe manual: share/doc/assay/README.md, below the folder that holds bin/.\n";
}

std::string markdown_page(const CommandDescription& program) {
  std::string text =
      "<!-- Made from the flags in cli/. Do not edit: run './dev reference'. -->\n# Commands\n\n"
      "`assay COMMAND --help` and `man assay` say the same. [JSON](json.md) has the documents.\n" +
      table("Flag of every command", flags_of(program, true)) + table("Exit code", exit_codes()) +
      table("Variable", variables());
  for (const auto& command : flattened(program)) {
    if (!command.commands.empty()) continue;
    text += fmt::format("\n## {}\n\n`{}`\n\n{}.\n{}\nExample: `{}`\n", join(command.words, " "),
                        usage_of(command), command.summary, table("Flag", flags_of(command, false)),
                        command.example);
  }
  return text;
}

}  // namespace assay::cli
