// SPDX-License-Identifier: Apache-2.0
#include <fmt/format.h>

#include "cli/console.h"
#include "cli/votes/common.h"
#include "reports/votes/json.h"
#include "reports/votes/mail_values.h"
#include "reports/votes/tally_text.h"

namespace assay::cli {
namespace {

struct AnnounceFlags {
  ThreadFlags thread;
  MailFlags mail{.kind = "announce"};
  std::string name;
  std::string version;
  std::string download;
  std::string keys;
  std::string notes;
};

release::Version version_of(const AnnounceFlags& flags, const release::Subject& subject) {
  const release::Version voted = release::version_in(subject.title);
  const release::Version given = release::version_in(flags.version);
  if (flags.version.empty() && voted.number.empty()) {
    throw UserError({.cause = "it is not known which version was released",
                     .hint = "give the vote's THREAD, or --release VERSION"});
  }
  if (voted.number.empty()) return {given.number.empty() ? flags.version : given.number, given.rc};
  if (!flags.version.empty() && !release::is_same_version(given.number, voted.number)) {
    throw UserError(
        {.cause = fmt::format("the vote was on {}, not on {}", voted.number, flags.version),
         .hint = "--subject chooses among several votes"});
  }
  return {voted.number, subject.rc ? std::to_string(*subject.rc) : ""};
}

int refuse(const release::Tally& tally, const Options& options) {
  print_either(
      options, [&] { print(reports::tally_json(tally, {}, std::nullopt)); },
      [&](const reports::Style& style) {
        return reports::tally_text(tally, {}, style) +
               style.status("Not written", "the announcement: the vote has not passed",
                            reports::Tone::bad);
      });
  return exit_code_of(tally.outcome);
}

int announce_command(const Options& options, const AnnounceFlags& flags) {
  if (flags.mail.print_template) return flags.mail.print_usual_template(options);
  const ReleaseSettings settings = read_release_settings(options);
  release::Tally tally{.warnings = {"without THREAD, it was not checked that a vote passed"}};
  if (!flags.thread.thread.empty()) {
    tally = flags.thread.count(settings, flags.mail.output);
    if (tally.outcome != release::VoteOutcome::passed) return refuse(tally, options);
  }
  const auto [number, rc] = version_of(flags, tally.subject);
  const std::string name = project_name(flags.name, settings, reports::name_in(tally.subject));
  const std::string keys = is_url(settings.release.keys) ? settings.release.keys : "";
  const reports::MailValues values = {
      {"title", std::string(trim(name + " " + number))},
      {"name", name},
      {"version", number},
      {"download", without_credentials(flags.download)},
      {"keys", without_credentials(flags.keys.empty() ? keys : flags.keys)},
      {"notes", link_from(flags.notes, settings.release.notes, number, rc)}};
  const Mail mail = flags.mail.compose({}, values, settings, flags.thread.time.present());
  if (!contains(mail.body, "://"))
    tally.warnings.emplace_back("the mail has no link; --download gives one");
  flags.mail.deliver(mail, values, tally.warnings, options, settings);
  return exit_ok;
}

}  // namespace

void add_vote_announce(CommandLine& group) {
  const auto flags = std::make_shared<AnnounceFlags>();
  auto command = group.command("announce", "Write the announcement of a release whose vote passed",
                               "assay vote announce vote.mbox --roster PMC --download URL", flags,
                               announce_command);
  flags->thread.declare(command);
  command.text("--release", "VERSION", flags->version, "The version, if there is no THREAD");
  command.text("--name", "NAME", flags->name, "The project's name");
  command.text("--download", "URL", flags->download, "Where the release is published");
  command.text("--keys", "URL", flags->keys, "The KEYS file");
  command.text("--notes", "URL", flags->notes, "The release notes");
  flags->mail.declare(command);
}

}  // namespace assay::cli
