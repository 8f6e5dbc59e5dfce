// SPDX-License-Identifier: Apache-2.0
#include "cli/votes/common.h"

#include <unistd.h>

#include <ctime>

#include "cli/console.h"
#include "release/candidate/names.h"
#include "reports/json.h"
#include "reports/votes/json.h"
#include "support/digest.h"
#include "support/encoding.h"
#include "support/input.h"

namespace assay::cli {
namespace {

constexpr std::uint64_t most_text_bytes = std::uint64_t{4} << 20U;

std::optional<release::Moment> moment_of(const std::string& text) {
  return release::find_moment(text, release::Missing::utc);
}

std::string complain_of_moment(const std::string& text) {
  return moment_of(text) ? "" : "'" + text + "' is not a time such as 2026-01-31T12:00Z";
}

/// A bare number would be seconds, which nobody means.
std::string complain_of_period(const std::string& text) {
  const auto period = parse_duration(text);
  return period && !parse_integer<int>(text) && *period >= std::chrono::minutes(1)
             ? ""
             : "'" + text + "' is not a length of time such as 72h";
}

std::string complain_of_address(const std::string& text) {
  return parse_mailboxes(text).empty() ? "'" + text + "' is not a mail address" : "";
}

reports::MailTemplate template_for(const MailFlags& flags, const ReleaseSettings& settings) {
  std::string file = flags.template_file;
  if (file.empty() && !settings.release.templates.empty()) {
    const fs::path folder = settings.source("", settings.release.templates);
    if (!fs::is_directory(folder)) {
      throw UserError({.place = {.file = folder},
                       .cause = "there is no such folder of templates",
                       .hint = "correct `templates` in the project file"});
    }
    if (fs::exists(folder / (flags.kind + ".txt"))) file = folder / (flags.kind + ".txt");
  }
  if (file.empty()) return reports::usual_template(flags.kind);
  refuse_to_overwrite(flags.output, {file}, settings);
  return {.text = read_source(file, settings.locations.start, settings.http, most_text_bytes),
          .file = without_credentials(file)};
}

}  // namespace

void TimeFlags::declare(CommandLine& command) {
  command.text("--period", "TIME", period, "The least time that a vote is open (default: 72h)")
      .check(complain_of_period);
  command.text("--now", "DATE", now, "Act as at this time, in UTC unless it names a zone")
      .check(complain_of_moment);
}

release::Moment TimeFlags::present() const {
  return moment_of(now).value_or(std::time(nullptr));
}

std::chrono::seconds TimeFlags::vote_period(const ReleaseSettings& settings) const {
  const auto chosen = period.empty() ? settings.release.vote_period : parse_duration(period);
  return std::chrono::ceil<std::chrono::seconds>(chosen.value_or(release::usual_vote_period));
}

void ThreadFlags::declare(CommandLine& command) {
  command.text("THREAD", "", thread, "An mbox, a folder of .eml files, a URL, pasted text, or -");
  command.text("--roster", "FILE", roster, "The people whose votes bind: a file or URL");
  command.text("--subject", "TEXT", subject, "Which vote, where the mails hold several");
  command.text("--opened", "DATE", opened, "When the vote began, if the mails do not say")
      .check(complain_of_moment);
  time.declare(command);
}

release::Tally ThreadFlags::count(const ReleaseSettings& settings,
                                  const std::string& output) const {
  if (thread.empty()) {
    throw UserError({.cause = "THREAD is required",
                     .hint = "give the vote's mbox, its folder of .eml files, or its text"});
  }
  release::TallyRules rules{.period = time.vote_period(settings),
                            .now = time.present(),
                            .is_replay = !time.now.empty(),
                            .opened = moment_of(opened),
                            .subject = subject};
  const fs::path& start = settings.locations.start;
  const std::string source = roster.empty() ? settings.source("", settings.release.roster) : roster;
  refuse_to_overwrite(output, {thread, source}, settings);
  if (!source.empty()) {
    rules.roster = release::parse_roster(read_source(source, start, settings.http, most_text_bytes),
                                         without_credentials(source));
  }
  return release::count_votes(release::read_posts(thread, start, settings.http), rules);
}

void MailFlags::declare(CommandLine& command) {
  command.text("-o,--output", "FILE", output, "Write the mail to this file; an .eml is a draft");
  command.text("--from", "ADDRESS", from, "The mail's sender").check(complain_of_address);
  command.list("--to", "ADDRESS", to, "A recipient, in place of the list")
      .check(complain_of_address);
  command.text("--template", "FILE", template_file, "The mail's template");
  command.flag("--print-template", print_template, "Print the usual template, to start your own");
}

int MailFlags::print_usual_template(const Options& options) const {
  const std::string text = reports::usual_template(kind).text;
  const bool to_file = !output.empty() && output != "-";
  if (to_file) write_file(locate(options).start / output, text);
  if (options.json || !to_file)
    print(options.json ? reports::wrapped_json("template", text) : text);
  return exit_ok;
}

Mail MailFlags::compose(Mail draft, const reports::MailValues& values,
                        const ReleaseSettings& settings, release::Moment now) const {
  reports::fill_in(draft, kind, template_for(*this, settings), values);
  draft.from = parse_mailboxes(from);
  if (!to.empty() || draft.to.empty()) {
    draft.to = parse_mailboxes(to.empty() ? settings.release.list : join(to, ", "));
  }
  draft.date = now;
  draft.id =
      digest_of({draft.subject, draft.body, std::to_string(now)}).substr(0, 32) + "@assay.invalid";
  return draft;
}

bool MailFlags::save(const Mail& mail, const ReleaseSettings& settings) const {
  if (output.empty() || output == "-") return false;
  write_file(settings.locations.start / output,
             to_lower(output).ends_with(".eml") ? format_mail(mail) : reports::mail_as_text(mail));
  return true;
}

void MailFlags::deliver(const Mail& mail, const reports::MailValues& values,
                        const Strings& warnings, const Options& options,
                        const ReleaseSettings& settings) const {
  const reports::Style style = style_for(STDERR_FILENO, options);
  for (const auto& warning : warnings) {
    print_to_stderr(style.status("Warning", printable(warning), reports::Tone::warning));
  }
  const bool saved = save(mail, settings);
  if (saved)
    print_to_stderr(style.status("Wrote", output + ", for you to send", reports::Tone::good));
  if (options.json) {
    print(reports::mail_json(mail, values, warnings));
  } else if (!saved) {
    print(reports::mail_as_text(mail));
  }
}

Mail answer_to(const release::Tally& tally) {
  Mail answer = reply_to(tally.opening);
  // Pasted text names no list, and its caller is the one who writes this mail.
  if (tally.opening.to.empty() && tally.opening.list_post.empty()) answer.to.clear();
  return answer;
}

int exit_code_of(release::VoteOutcome outcome) {
  using release::VoteOutcome;
  if (outcome == VoteOutcome::passed) return exit_ok;
  const bool is_over = outcome == VoteOutcome::failed || outcome == VoteOutcome::cancelled;
  return is_over ? exit_subject_failed : exit_incomplete;
}

std::string link_from(const std::string& flag, const std::optional<matrix::Template>& form,
                      const std::string& number, const std::string& rc) {
  if (!flag.empty() || !form) return without_credentials(flag);
  return without_credentials(release::expand_name(*form, {number, rc}).value_or(""));
}

std::string project_name(const std::string& flag, const ReleaseSettings& settings,
                         const std::string& fallback) {
  if (!flag.empty()) return flag;
  const std::string name = settings.name.empty() ? fallback : settings.name;
  const bool is_podling = to_lower(settings.release.policy.name) == "asf-incubating";
  return is_podling && !contains(to_lower(name), "incubating") ? name + " (incubating)" : name;
}

}  // namespace assay::cli
