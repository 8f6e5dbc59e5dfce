// SPDX-License-Identifier: Apache-2.0
#include "release/votes/call.h"

#include <fmt/format.h>

#include "cli/candidate/terms_flags.h"
#include "cli/votes/common.h"
#include "release/checks/verify.h"
#include "reports/votes/mail_values.h"
#include "support/git_remote.h"

namespace assay::cli {
namespace {

struct CallFlags {
  std::string candidate;
  std::string tag;
  std::string repo;
  std::string since;
  std::string staging;
  std::string keys;
  std::string notes;
  std::string name;
  std::string first_round;
  TimeFlags time;
  MailFlags mail{.kind = "call"};
};

/// What the names of the files say, or else the name of their folder.
release::Version version_of_files(const reports::CallFacts& facts, const fs::path& folder,
                                  const matrix::Release& release) {
  release::Version version;
  for (const auto& file : facts.files) {
    const auto named =
        release::version_in(fs::path(file.name).filename().string(), release.archive);
    if (!named.rc.empty() && !version.rc.empty() && named.rc != version.rc) {
      throw UserError(
          {.place = {.file = folder},
           .cause = fmt::format("it holds files of rc{} and of rc{}", version.rc, named.rc),
           .hint = "give each candidate a folder of its own"});
    }
    if (version.number.empty() || (version.rc.empty() && !named.rc.empty())) version = named;
  }
  const auto outer = release::version_in(fs::weakly_canonical(folder).filename().string());
  const bool adds = version.rc.empty() && release::is_same_version(outer.number, version.number);
  return version.number.empty() || adds ? outer : version;
}

/// History is read from a clone: the one that is named, or else the one around the project.
Repository local_repository(const std::string& named, const ReleaseSettings& settings) {
  const fs::path dir =
      named.empty() || is_git_url(named) ? settings.locations.root : fs::path(named);
  if (auto repository = fs::exists(dir) ? Repository::open(dir) : std::nullopt) return *repository;
  throw UserError({.place = {.file = dir},
                   .cause = "there is no git repository here",
                   .hint = "run it in a clone that has the tag, or give one with --repo DIR"});
}

/// The address that voters can fetch from. Empty if there is none.
std::string public_repo(const Strings& choices) {
  for (const auto& choice : choices) {
    if (is_git_url(choice)) return without_credentials(choice);
  }
  return "";
}

void add_history(reports::CallFacts& facts, const CallFlags& flags,
                 const ReleaseSettings& settings) {
  const matrix::Release& release = settings.release;
  const std::string repo = settings.source(flags.repo, release.repo);
  const Repository repository = local_repository(repo, settings);
  const release::Version files = facts.version;
  facts.repo = public_repo({repo, release.repo, origin_of(repository)});
  facts.tag = flags.tag.empty() ? link_from("", release.tag, files.number, files.rc) : flags.tag;
  if (facts.tag.empty()) facts.tag = release::tag_of_version(repository, files, release.tag);
  const auto tags = tags_of(repository);
  facts.commit =
      tags.contains(facts.tag) ? tags.at(facts.tag) : release::commit_named(repository, facts.tag);

  const release::Version tagged = release::version_in(facts.tag, release.tag);
  if (!tagged.number.empty())
    facts.version = {tagged.number, tagged.rc.empty() ? files.rc : tagged.rc};
  if (!files.number.empty() && (!release::is_same_version(files.number, facts.version.number) ||
                                (!files.rc.empty() && files.rc != facts.version.rc))) {
    throw UserError({.cause = fmt::format("the tag {} is not of the candidate {}", facts.tag,
                                          facts.files[0].name),
                     .hint = "give the tag that these files were made from"});
  }
  facts.since = flags.since.empty() ? release::previous_tag(repository, facts.version, release.tag)
                                    : flags.since;
  if (!facts.since.empty())
    facts.changes = release::changes_since(repository, facts.since, facts.commit);
}

/// The mail is about to say that these files are that commit.
void compare_with_tag(const fs::path& folder, const std::string& tag, const CallFlags& flags,
                      const Options& options, const ReleaseSettings& settings, Strings& warnings) {
  release::Terms terms = terms_of({.tag = tag}, settings);
  const std::string repo = settings.source(flags.repo, settings.release.repo);
  terms.release.repo = repo.empty() || is_git_url(repo) ? settings.locations.root.string() : repo;
  for (const auto& id : matrix::check_ids())
    terms.release.policy.checks[id] = id == "git" ? matrix::Demand::required : matrix::Demand::off;
  const TempDir work;
  const auto verification = release::verify(
      release::read_candidate(folder, terms, false, work.path(), outside_for({}, options, {})));
  if (!ci::reason_failed(verification).empty()) {
    warnings.push_back(fmt::format(
        "the source archive is not the tag {}; 'assay verify' shows how they differ", tag));
  } else if (!ci::reason_incomplete(verification).empty()) {
    warnings.push_back(fmt::format(
        "the source archive could not be compared with the tag {}; 'assay verify' says why", tag));
  }
}

std::string needed_link(const std::string& link, const std::string& key, Strings& warnings) {
  if (link.empty()) {
    throw UserError({.cause = fmt::format("the mail needs the `{}` link", key),
                     .hint = fmt::format("give --{0} URL, or set release.{0} in assay.yaml", key)});
  }
  if (!is_url(link)) {
    warnings.push_back(fmt::format("voters cannot open {}; give --{} URL", link, key));
  }
  return link;
}

int call_command(const Options& options, const CallFlags& flags) {
  constexpr release::Moment hour = 3600;
  if (flags.mail.print_template) return flags.mail.print_usual_template(options);
  if (flags.candidate.empty() || is_url(flags.candidate)) {
    throw UserError({.cause = "CANDIDATE must be the folder of the artifacts on this machine",
                     .hint = "--staging URL says where voters find them"});
  }
  const ReleaseSettings settings = read_release_settings(options);
  const matrix::Release& release = settings.release;
  const fs::path folder = (settings.locations.start / flags.candidate).lexically_normal();
  Strings warnings;
  reports::CallFacts facts{.policy = release.policy.name,
                           .first_round = flags.first_round,
                           .files = release::staged_files(folder, warnings),
                           .period = flags.time.vote_period(settings)};
  for (const auto& file : facts.files)
    refuse_to_overwrite(flags.mail.output, {folder, folder / file.name}, settings);
  facts.version = version_of_files(facts, folder, release);
  add_history(facts, flags, settings);
  compare_with_tag(folder, facts.tag, flags, options, settings, warnings);
  const auto& [number, rc] = facts.version;
  facts.name = project_name(flags.name, settings,
                            reports::name_in({.title = fs::path(facts.files[0].name).filename()}));
  facts.staging =
      needed_link(link_from(flags.staging, release.staging, number, rc), "staging", warnings);
  facts.keys = needed_link(without_credentials(flags.keys.empty() ? release.keys : flags.keys),
                           "keys", warnings);
  facts.notes = link_from(flags.notes, release.notes, number, rc);
  const release::Moment now = flags.time.present();
  // On the next full hour, which leaves time to read the draft before it is sent.
  facts.closes = ((now + facts.period.count()) / hour + 1) * hour;
  if (facts.period < release::usual_vote_period)
    warnings.emplace_back("the period is less than 72 hours");
  if (facts.repo.empty()) warnings.emplace_back("the mail names no repository; give --repo URL");

  const auto values = reports::call_values(facts);
  flags.mail.deliver(flags.mail.compose({}, values, settings, now), values, warnings, options,
                     settings);
  return exit_ok;
}

}  // namespace

void add_vote_call(CommandLine& group) {
  const auto flags = std::make_shared<CallFlags>();
  auto command = group.command("call", "Write the mail that opens the vote on a candidate",
                               "assay vote call dist --staging URL --keys URL -o call.eml", flags,
                               call_command);
  command.text("CANDIDATE", "", flags->candidate, "The folder of artifacts, or one artifact");
  command.text("--tag", "TAG", flags->tag, "The candidate's tag (default: from the files' names)");
  command.text("--repo", "DIR|URL", flags->repo,
               "A clone that has the tag, or the public repository");
  command.text("--since", "REF", flags->since, "List changes from here (default: the tag before)");
  command.text("--staging", "URL", flags->staging, "Where voters find the artifacts");
  command.text("--keys", "URL", flags->keys, "The KEYS file");
  command.text("--notes", "URL", flags->notes, "The release notes");
  command.text("--name", "NAME", flags->name, "The project's name");
  command.text("--first-round", "URL", flags->first_round,
               "For a podling's second round: the first");
  flags->time.declare(command);
  flags->mail.declare(command);
}

}  // namespace assay::cli
