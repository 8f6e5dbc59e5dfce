// SPDX-License-Identifier: Apache-2.0
#include "reports/backports/backports.h"

#include <malloc.h>
#include <sched.h>

#include <algorithm>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/locations.h"
#include "release/backports/evidence.h"
#include "support/git_patches.h"
#include "support/input.h"

namespace assay::cli {
namespace {

namespace backports = release::backports;

struct BackportsFlags {
  std::string from;
  std::string to;
  std::string repo;
  std::string since;
  Strings paths;
  std::string not_backported;
  std::string fail_on = "any";
  bool all = false;
};

Repository open_repository(const Locations& locations, const BackportsFlags& flags) {
  const fs::path dir = flags.repo.empty() ? locations.start : locations.start / flags.repo;
  if (!fs::is_directory(dir)) {
    throw UserError({.cause = "--repo " + flags.repo + ": there is no such folder",
                     .hint = "give the folder of a clone, which may be bare"});
  }
  if (auto repository = Repository::open(dir)) return std::move(*repository);
  throw UserError({.cause = dir.string() + " is not in a git repository",
                   .hint = "give the folder of a clone with -C DIR or --repo DIR"});
}

std::optional<std::string> file_on(const Repository& repository, const backports::Tip& tip,
                                   const fs::path& path) {
  const auto entry = entry_at(repository, tip.commit, path.lexically_normal());
  return entry ? repository.blob(entry->id) : std::nullopt;
}

/// The list's path in the project file of the release branch. An old branch may have one that
/// this assay cannot read, which is no reason to refuse the audit.
std::string list_named_on(const Repository& repository, const backports::Tip& tip,
                          Strings& warnings) {
  try {
    const auto text = file_on(repository, tip, "assay.yaml");
    return text ? matrix::parse_project(*text, "assay.yaml").release.not_backported : "";
  } catch (const Error& error) {
    warnings.push_back(tip.name +
                       ":assay.yaml cannot be read, so a list that it names is not used: " +
                       error.problem().cause);
    return "";
  }
}

backports::LeftOutList read_left_out(const Options& options, const Locations& locations,
                                     const Repository& repository, const backports::Tip& to,
                                     std::string name, Strings& warnings) {
  fs::path file = locations.start / name;
  if (name.empty() && (!options.config.empty() || fs::exists(locations.config))) {
    name = read_project(locations, options).project.release.not_backported;
    file = locations.config.parent_path() / name;
  } else if (name.empty()) {
    name = list_named_on(repository, to, warnings);
    file.clear();
  }
  if (name.empty()) return {};
  if (fs::exists(file) && !fs::is_directory(file)) {
    return backports::parse_left_out(read_input(file, backports::largest_left_out_list), name);
  }
  const bool is_in_work_tree = !repository.is_bare() && is_within(file, repository.root());
  const fs::path path =
      is_in_work_tree ? file.lexically_relative(repository.root()) : fs::path(name);
  if (const auto text = file_on(repository, to, path)) {
    return backports::parse_left_out(*text, to.name + ":" + path.string());
  }
  throw UserError({.place = {.file = name},
                   .cause = "there is no such list of commits, here or on '" + to.name + "'",
                   .hint = "create it, even empty, or name another with --not-backported FILE"});
}

int usable_cpus() {
  constexpr int most = 8;  // Beyond this the threads wait for libgit2's locks.
  cpu_set_t cpus;
  return sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? std::min(CPU_COUNT(&cpus), most) : 1;
}

int exit_code_of(const backports::Audit& audit, const std::string& fail_on) {
  int code = exit_ok;
  if (fail_on == "never") return code;
  for (const auto& entry : audit.commits) {
    if (!entry.is_wanted()) continue;
    if (fail_on == "fixes" && entry.fix < backports::FixRank::likely) continue;
    if (entry.evidence != backports::evidence::unreadable) return exit_subject_failed;
    code = exit_incomplete;
  }
  return code;
}

int backports_command(const Options& options, const BackportsFlags& flags) {
  const Locations locations = locate(options);
  const Repository repository = open_repository(locations, flags);
  backports::AuditOrder order{.from = backports::find_tip(repository, "--from", flags.from),
                              .to = backports::find_tip(repository, "--to", flags.to),
                              .since = flags.since,
                              .paths = flags.paths,
                              .jobs = options.jobs > 0 ? options.jobs : usable_cpus()};
  // The threads allocate all the time, and would queue for the one heap that main asks for.
  mallopt(M_ARENA_MAX, order.jobs + 1);
  Strings warnings;
  order.left_out =
      read_left_out(options, locations, repository, order.to, flags.not_backported, warnings);
  backports::Audit audit = backports::audit(repository, order);
  audit.warnings.insert(audit.warnings.end(), warnings.begin(), warnings.end());
  print(options.json
            ? reports::backports_json(audit)
            : reports::backports_text(audit, flags.all, style_for(STDOUT_FILENO, options)));
  return exit_code_of(audit, flags.fail_on);
}

}  // namespace

void add_backports(CommandLine& program) {
  const auto flags = std::make_shared<BackportsFlags>();
  auto command =
      program.command("backports", "List the commits that a release branch lacks",
                      "assay backports --from master --to v1.x", flags, backports_command);
  command.text("--from", "REF", flags->from, "The branch that has the commits").required();
  command.text("--to", "REF", flags->to, "The release branch").required();
  command.text("--repo", "DIR", flags->repo, "The git repository, which may be bare");
  command.text("--since", "DATE|REF", flags->since, "Only commits from this date on, or after REF");
  command.list("--path", "PATH", flags->paths, "Only commits that change this file or folder");
  command.text("--not-backported", "FILE", flags->not_backported,
               "The list of commits left out on purpose, in place of release.not_backported");
  command
      .text("--fail-on", "WHAT", flags->fail_on,
            "Exit 1 if the branch lacks: any (the default), fixes, or never")
      .one_of({"any", "fixes", "never"});
  command.flag("--all", flags->all, "Also list the commits that are present");
  command.jobs();
}

}  // namespace assay::cli
