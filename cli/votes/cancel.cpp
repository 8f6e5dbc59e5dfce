// SPDX-License-Identifier: Apache-2.0
#include "cli/votes/common.h"
#include "reports/votes/mail_values.h"

namespace assay::cli {
namespace {

struct CancelFlags {
  ThreadFlags thread;
  MailFlags mail{.kind = "cancel"};
  std::string reason;
};

int cancel_command(const Options& options, const CancelFlags& flags) {
  if (flags.mail.print_template) return flags.mail.print_usual_template(options);
  const ReleaseSettings settings = read_release_settings(options);
  const release::Tally tally = flags.thread.count(settings, flags.mail.output);
  const auto values = reports::cancel_values(tally, flags.reason);
  Strings warnings = tally.warnings;
  if (tally.outcome == release::VoteOutcome::cancelled)
    warnings.push_back(tally.reason + " already");
  if (flags.reason.empty() && values.at("objections").empty()) {
    warnings.emplace_back("the mail does not say why; --reason does");
  }
  const Mail mail =
      flags.mail.compose(answer_to(tally), values, settings, flags.thread.time.present());
  flags.mail.deliver(mail, values, warnings, options, settings);
  return exit_ok;
}

}  // namespace

void add_vote_cancel(CommandLine& group) {
  const auto flags = std::make_shared<CancelFlags>();
  auto command =
      group.command("cancel", "Write the mail that cancels a vote",
                    "assay vote cancel vote.mbox --reason 'NOTICE is wrong.' -o cancel.eml", flags,
                    cancel_command);
  flags->thread.declare(command);
  command.text("--reason", "TEXT", flags->reason, "Why, and what comes next");
  flags->mail.declare(command);
}

}  // namespace assay::cli
