// SPDX-License-Identifier: Apache-2.0
#include "cli/candidate/terms_flags.h"

#include "cli/console.h"
#include "reports/candidate/meter.h"
#include "support/input.h"

namespace assay::cli {
namespace {

constexpr std::uint64_t largest_list = std::uint64_t{1} << 20U;

}  // namespace

void add_terms_flags(CommandLine& command, TermsFlags& flags) {
  command.text("--keys", "FILE|URL", flags.keys, "The project's KEYS file");
  command.text("--repo", "DIR|URL", flags.repo,
               "Its git repository (default: the one around here)");
  command.text("--tag", "TAG", flags.tag,
               "The candidate's tag (default: the one with its version)");
  command
      .text("--policy", "NAME", flags.policy,
            "The rules to apply (default: by the name and place of the archive)")
      .one_of({"asf", "asf-incubating", "basic"});
  command.list("--source", "GLOB", flags.sources,
               "The source archives, if their names do not tell");
  command.list("--rat-excludes", "FILE", flags.header_excludes,
               "Files that need no licence header");
  command.flag("--trust-project-file", flags.trusts_project_file,
               "Use the 'release' section of the candidate's own assay.yaml");
  command.number("--timeout", flags.timeout, 1, 3600,
                 "Seconds that a download may stall (default: 30)");
  command.number("--attempts", flags.attempts, 1, 20, "Tries at each download (default: 5)");
}

std::string candidate_of(const TermsFlags& flags, const ReleaseSettings& settings) {
  if (flags.candidate.empty())
    throw UserError({.cause = "no candidate was named",
                     .hint = "give a folder, an archive, a URL or the vote mail"});
  std::string source = settings.source(flags.candidate, "");
  if (is_git_url(source) && !is_url(source))
    throw UserError({.cause = "cannot download " + without_credentials(source),
                     .hint = "give an http or https URL"});
  if (!is_url(source) && source.size() > 1 && source.ends_with('/')) source.pop_back();
  return source;
}

void distrust_own_file(const TermsFlags& flags, const Options& options, ReleaseSettings& settings) {
  if (!settings.file || !options.config.empty() || flags.trusts_project_file) return;
  const std::string source = candidate_of(flags, settings);
  if (is_url(source) || source == "-" ||
      !is_within(settings.locations.config, fs::weakly_canonical(source)))
    return;
  print_to_stderr(
      style_for(STDERR_FILENO, options)
          .status("Note",
                  settings.locations.config.string() + " lies in the candidate, and is passed over",
                  reports::Tone::warning));
  settings.file.reset();
  settings.release = {};
}

release::Terms terms_of(const TermsFlags& flags, const ReleaseSettings& settings) {
  release::Terms terms{.release = settings.release,
                       .tag = flags.tag,
                       .sources = flags.sources,
                       .here = settings.locations.start,
                       .trusts_project_file = flags.trusts_project_file};
  matrix::Release& release = terms.release;
  release.keys = settings.source(flags.keys, release.keys);
  release.repo = settings.source(flags.repo, release.repo);
  if (!flags.policy.empty()) release.policy.name = flags.policy;
  for (const auto& name : release.exclude_from) {
    for (auto& pattern :
         release::patterns_in(read_source(name, settings.folder, settings.http, largest_list))) {
      release.exclude.push_back(std::move(pattern));
    }
  }
  for (const auto& name : flags.header_excludes) {
    terms.header_excludes.push_back(
        {.name = name,
         .text = read_source(name, settings.locations.start, settings.http, largest_list)});
  }
  return terms;
}

release::Outside outside_for(const TermsFlags& flags, const Options& options,
                             const std::stop_token& stop) {
  const auto meter = std::make_shared<reports::Meter>(style_for(STDERR_FILENO, options),
                                                      terminal_columns(), print_to_stderr);
  return {
      .http = {.environment = current_environment(),
               .timeout = std::chrono::seconds(flags.timeout),
               .retries = flags.attempts - 1,
               .stop = stop},
      .say = [meter](std::string_view verb, const std::string& text) { meter->say(verb, text); },
      .advance = [meter](std::string_view verb, const std::string& name, std::uint64_t done,
                         std::uint64_t total) { meter->advance(verb, name, done, total); }};
}

int until_stopped(const std::stop_token& stop, const std::function<int()>& work) {
  try {
    return work();
  } catch (const WorkError&) {
    if (stop.stop_requested()) return exit_interrupted;
    throw;
  }
}

}  // namespace assay::cli
