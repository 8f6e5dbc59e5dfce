// SPDX-License-Identifier: Apache-2.0
#include "release/validate.h"

#include "cli/candidate/terms_flags.h"
#include "cli/cell_choice.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/verdict.h"
#include "matrix/selection.h"
#include "release/checks/verify.h"
#include "reports/candidate/verification.h"
#include "reports/json.h"
#include "reports/terminal.h"
#include "reports/vote_mail.h"
#include "support/digest.h"

namespace assay::cli {
namespace {

struct ValidateFlags {
  TermsFlags terms;
  std::string git;
  ci::RunOrder order;
  std::string previous;
  std::string reply_to;
  std::string output;
};

std::optional<Mail> mail_to_answer(const ValidateFlags& flags, const ReleaseSettings& settings) {
  if (flags.reply_to.empty()) return std::nullopt;
  if (flags.reply_to == "-")
    throw UserError({.cause = "--reply-to needs a file",
                     .hint = "save the vote mail as an .eml file, and name that"});
  auto mail = parse_mail(release::read_text_source(settings.source(flags.reply_to, "")));
  if (!mail) {
    throw UserError({.place = {.file = flags.reply_to},
                     .cause = "it has no mail headers, so no reply can be threaded to it",
                     .hint = "save the vote mail as .eml, with its headers"});
  }
  return mail;
}

std::string reply_text(const ci::Run& run, const fs::path& output, const std::optional<Mail>& call,
                       const ReleaseSettings& settings, const release::Outside& outside) {
  if (to_lower(output.extension().native()) != ".eml") return reports::vote_mail(run);
  Mail reply = call ? reply_to(*call) : Mail{.subject = "Re: [VOTE] " + run.start.project};
  if (!call)
    outside.say("Note",
                "the reply will start a thread of its own; --reply-to MAIL puts it in the vote's");
  if (reply.to.empty() && !settings.release.list.empty())
    reply.to = {{.address = settings.release.list}};
  reply.body = reports::vote_mail(run);
  return format_mail(reply);
}

/// A new one each time, so that no build tree is reused.
fs::path fresh_folder(const ci::StateDir& state) {
  return state.candidates() /
         short_id({utc_now(), std::to_string(Clock::now().time_since_epoch().count())});
}

int validate_command(const Options& options, const ValidateFlags& flags) {
  ReleaseSettings settings = read_release_settings(options);
  const Locations& locations = settings.locations;
  const bool is_tag = !flags.git.empty();
  const std::string source = is_tag ? "" : candidate_of(flags.terms, settings);
  if (!is_tag) distrust_own_file(flags.terms, options, settings);
  release::Terms terms = terms_of(flags.terms, settings);
  if (!flags.reply_to.empty()) terms.vote_mail = settings.source(flags.reply_to, "");
  refuse_to_overwrite(flags.output, {source, terms.vote_mail, terms.release.keys}, settings);
  if (is_tag) terms.tag = flags.git;
  if (is_tag && terms.release.repo.empty()) terms.release.repo = locations.start;
  release::ValidationOrder order{
      .run = flags.order, .voters_file = settings.file, .insists_on_file = !options.config.empty()};
  order.run.version = options.version;
  if (!flags.previous.empty()) order.previous = read_stored(locations, flags.previous).run;
  std::optional<Mail> call = mail_to_answer(flags, settings);

  const Interrupts interrupts;
  return until_stopped(interrupts.token(), [&] {
    const release::Outside outside = outside_for(flags.terms, options, interrupts.token());
    reports::Progress progress = make_progress(options);
    ci::Session session(locations.state, progress, interrupts.token());
    if (session.is_stopped()) return int{exit_interrupted};
    const TempDir work(locations.state.scratch());
    const fs::path dir = fresh_folder(locations.state);
    const release::Candidate candidate =
        is_tag ? release::read_tag(terms, dir, work.path(), outside)
               : release::read_candidate(source, terms, true, work.path(), outside);
    const ci::Verification verification = release::verify(candidate);
    print_either(
        options, [] {},
        [&](const reports::Style& style) {
          return reports::checks_text(verification, style, false);
        });

    const ci::Run run = release::validate(session, candidate, verification, std::move(order), dir,
                                          make_workspace(locations, options), outside);
    write_reports(run, locations);
    if (!call && candidate.staging.call) call = candidate.staging.call->mail;
    const bool to_file = !flags.output.empty() && flags.output != "-";
    const fs::path reply = to_file ? locations.start / flags.output
                                   : locations.state.reports(run.start.id) / "vote.txt";
    if (to_file) write_file(reply, reply_text(run, reply, call, settings, outside));
    print_either(
        options, [&] { reports::write_run_json(run, print); },
        [&](const reports::Style& style) {
          return reports::summary(run, style) +
                 (flags.output == "-"
                      ? "\n" + reports::vote_mail(run)
                      : style.status("Reply",
                                     from_here(reply) + ": read it, decide, and send it yourself",
                                     reports::Tone::plain));
        });
    return run.end.interrupted ? exit_interrupted : exit_code_of(ci::judge(run).verdict);
  });
}

}  // namespace

void add_validate(CommandLine& program) {
  const auto flags = std::make_shared<ValidateFlags>();
  auto command = program.command(
      "validate", "Verify a candidate, build and test it, and draft the reply to its vote",
      "assay validate vote.eml --keys KEYS -o reply.eml", flags, validate_command);
  command.text("CANDIDATE", "", flags->terms.candidate,
               "A folder, an archive, a staging URL, or the vote mail");
  add_terms_flags(command, flags->terms);
  command.text("--git", "TAG", flags->git, "The candidate is only this tag")
      .excludes({"CANDIDATE", "--tag", "--keys", "--source"});
  add_selection_flags(command, flags->order.request);
  command.list("--suite", "NAME", flags->order.request.suites, "Only this suite");
  command.seed("--seed", flags->order.tests.seed, "The run's seed (default: a random one)");
  command.flag("--strict", flags->order.strict,
               "Unmet needs make the run incomplete, and a flaky test fails it");
  command.text("--previous", "RUN", flags->previous,
               "A stored run of the last release, to tell regressions by");
  command.text("--reply-to", "MAIL", flags->reply_to, "The vote mail, if it is not the candidate");
  command.text("-o,--output", "FILE", flags->output,
               "Write the reply here: text, or for NAME.eml a mail; - prints it");
  command.jobs();
}

}  // namespace assay::cli
