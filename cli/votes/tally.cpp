// SPDX-License-Identifier: Apache-2.0
#include <unistd.h>

#include "cli/console.h"
#include "cli/votes/common.h"
#include "reports/votes/json.h"
#include "reports/votes/mail_values.h"
#include "reports/votes/tally_text.h"

namespace assay::cli {
namespace {

struct TallyFlags {
  ThreadFlags thread;
  MailFlags mail{.kind = "result"};
};

release::Coverage coverage_of(const release::Tally& tally, const ReleaseSettings& settings) {
  if (!settings.file) return release::who_tested_what(tally.words, {}, {});
  const matrix::Project& project = settings.file->project;
  Strings suites;
  for (const auto& suite : project.suites) suites.push_back(suite.name);
  return release::who_tested_what(tally.words, project.matrix.axes, suites);
}

std::string what_next(const std::optional<Mail>& result, const std::string& output,
                      const reports::Style& style) {
  if (!result) {
    return output.empty() ? ""
                          : style.status("Not written", "the [RESULT] mail: there is no result yet",
                                         reports::Tone::warning);
  }
  if (output == "-") return "";
  return output.empty()
             ? style.status("Next", "-o result.eml writes the [RESULT] mail", reports::Tone::plain)
             : style.status("Wrote", output + ", for you to send", reports::Tone::good);
}

int tally_command(const Options& options, const TallyFlags& flags) {
  if (flags.mail.print_template) return flags.mail.print_usual_template(options);
  const ReleaseSettings settings = read_release_settings(options);
  const release::Tally tally = flags.thread.count(settings, flags.mail.output);
  const release::Coverage coverage = coverage_of(tally, settings);
  const int status = exit_code_of(tally.outcome);
  std::optional<Mail> result;
  if (status != exit_incomplete) {
    result = flags.mail.compose(answer_to(tally), reports::result_values(tally, coverage), settings,
                                flags.thread.time.present());
    flags.mail.save(*result, settings);
  }
  const auto text = [&](const reports::Style& style) {
    return reports::tally_text(tally, coverage, style) +
           what_next(result, flags.mail.output, style);
  };
  if (flags.mail.output == "-" && !options.json) {
    print_to_stderr(text(style_for(STDERR_FILENO, options)));
    if (result) print(reports::mail_as_text(*result));
  } else {
    print_either(options, [&] { print(reports::tally_json(tally, coverage, result)); }, text);
  }
  return status;
}

}  // namespace

void add_vote_tally(CommandLine& group) {
  const auto flags = std::make_shared<TallyFlags>();
  auto command =
      group.command("tally", "Count a vote, and write its [RESULT] mail",
                    "assay vote tally vote.mbox --roster PMC -o result.eml", flags, tally_command);
  flags->thread.declare(command);
  flags->mail.declare(command);
}

}  // namespace assay::cli
