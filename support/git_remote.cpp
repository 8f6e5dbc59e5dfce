// SPDX-License-Identifier: Apache-2.0
#include "support/git_remote.h"

#include "support/errors.h"
#include "support/git_handles.h"
#include "support/regex.h"
#include "support/stoppable.h"
#include "support/url.h"

namespace assay {
namespace {

Captured run_git(const GitProgram& git, const Strings& arguments, const Environment& changes = {}) {
  Environment environment = merged(git.environment, changes);
  for (const char* name : {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY"}) {
    environment.erase(name);
  }
  environment.insert({{"GIT_TERMINAL_PROMPT", "0"},
                      {"GIT_ALLOW_PROTOCOL", "file:git:http:https:ssh"},
                      {"GIT_HTTP_LOW_SPEED_LIMIT", "1"},
                      {"GIT_HTTP_LOW_SPEED_TIME", "60"}});
  Strings argv = {"git"};
  argv.insert(argv.end(), arguments.begin(), arguments.end());
  return capture_until({.argv = argv, .env = environment, .cwd = "/"}, git.stop);
}

std::string output_of(const Captured& done, const std::string& action) {
  if (done.status == 0) return done.out;
  throw WorkError(
      {.cause = "cannot " + action + ": " + std::string(first_line(done.err)),
       .hint =
           "check the address and your access with 'git ls-remote', or give --repo a local clone"});
}

}  // namespace

bool is_git_url(std::string_view text) {
  static const Regex url(R"(\A([A-Za-z][\w+.-]*://|[\w.-]+@[\w.-]+:))");
  return url.found_in(text);
}

Strings GitProgram::tags(const std::string& url) const {
  const std::string listing =
      output_of(run_git(*this, {"ls-remote", "--tags", "--refs", "--", url}),
                "read " + without_credentials(url));
  constexpr std::string_view prefix = "\trefs/tags/";
  Strings names;
  for (const auto line : split_lines(listing)) {
    if (const auto at = line.find(prefix); at != std::string_view::npos) {
      names.emplace_back(line.substr(at + prefix.size()));
    }
  }
  return names;
}

Repository GitProgram::fetch(const std::string& url, const std::string& wanted,
                             const fs::path& dir) const {
  const std::string action = "fetch from " + without_credentials(url);
  const std::string place = "--git-dir=" + dir.string();
  output_of(run_git(*this, {"init", "--quiet", "--bare", "--", dir}), action);
  const std::string target = wanted.starts_with("refs/") ? wanted : "refs/heads/wanted";
  if (run_git(*this, {place, "fetch", "--quiet", "--depth=1", "--", url, wanted + ":" + target})
          .status != 0) {
    output_of(run_git(*this, {place, "fetch", "--quiet", "--tags", "--", url,
                              "+refs/heads/*:refs/heads/*"}),
              action);
  }
  return Repository::open(dir).value();
}

std::string GitProgram::format(const Repository& repository, const std::string& commit,
                               const std::string& tag, const std::string& format) const {
  return output_of(
      run_git(*this,
              {"--git-dir=" + git_dir(repository).string(), "log", "-1", "--abbrev=12",
               "--no-color", "--no-show-signature", "--no-notes", "--date=default",
               "--encoding=UTF-8", "--decorate=short", "--decorate-refs=refs/tags/" + tag,
               "--pretty=format:" + format, commit, "--"},
              {{"GIT_CONFIG_GLOBAL", "/dev/null"},
               {"GIT_CONFIG_NOSYSTEM", "1"},
               {"TZ", "UTC"},
               {"LC_ALL", "C"}}),
      "expand $Format:" + format + "$");
}

fs::path git_dir(const Repository& repository) {
  return git_repository_commondir(repository.handle());
}

std::string origin_of(const Repository& repository) {
  git_remote* raw = nullptr;
  if (git_remote_lookup(&raw, repository.handle(), "origin") < 0) return {};
  const Handle<git_remote, git_remote_free> remote(raw);
  return git_remote_url(raw) ? git_remote_url(raw) : "";
}

bool has_commit(const Repository& repository, const std::string& id) {
  const git_oid oid = git::parse_id(id);
  git_commit* raw = nullptr;
  if (git_commit_lookup(&raw, repository.handle(), &oid) < 0) return false;
  git_commit_free(raw);
  return true;
}

}  // namespace assay

#ifdef __SANITIZE_ADDRESS__
// In libgit2 1.5, git_remote_lookup loses 20 KB of PCRE2's memory for each key of the
// configuration.
extern "C" const char* __lsan_default_suppressions() {
  return "leak:libpcre2-8.so\n";
}
extern "C" const char* __lsan_default_options() {
  return "print_suppressions=0";
}
#endif
