// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/containers/belongings.h"

#include <algorithm>
#include <map>

#include "support/errors.h"
#include "support/regex.h"

namespace assay::ci {
namespace {

/// The paths that a file of git's lists, one on a line, from the file's own folder or `base`.
std::vector<fs::path> paths_in(const fs::path& file, const fs::path& base) {
  std::vector<fs::path> paths;
  std::error_code error;
  if (!fs::is_regular_file(file, error)) return paths;
  constexpr std::string_view key = "gitdir: ";
  const std::string text = try_read_file(file).value_or("");
  for (auto line : split_lines(text)) {
    if (line.starts_with(key)) line.remove_prefix(key.size());
    const fs::path path = fs::canonical(base / line, error);
    if (!line.empty() && !error) paths.push_back(path);
  }
  return paths;
}

/// A linked work tree, a submodule and assay's own copies keep their history in another folder.
std::vector<fs::path> history_of(const fs::path& top) {
  std::vector<fs::path> folders = paths_in(top / ".git", top);
  fs::path git = folders.empty() ? top / ".git" : folders[0];
  for (const auto& common : paths_in(git / "commondir", git)) folders.push_back(git = common);
  std::ranges::copy(paths_in(git / "objects/info/alternates", git / "objects"),
                    std::back_inserter(folders));
  return folders;
}

}  // namespace

Strings copy_tracer(const Command& launcher, const fs::path& dir) {
  const auto copy = [&](const fs::path& file, const fs::path& name) {
    fs::copy_file(file, dir / name.filename(), fs::copy_options::overwrite_existing);
    return dir / name.filename();
  };
  fs::create_directories(dir);
  Strings argv = {copy(launcher.argv.at(0), launcher.argv.at(0))};
  // This is how ldd asks.
  const Captured listing = capture(
      {.argv = launcher.argv, .env = merged(launcher.env, {{"LD_TRACE_LOADED_OBJECTS", "1"}})});
  static const Regex library(R"(^\s*(?:(\S+) => )?(/.*) \(0x[0-9a-f]+\)$)");
  for (const auto line : split_lines(listing.out)) {
    const auto match = library.first(line);
    if (!match) continue;
    const fs::path file = (*match)[2];
    const fs::path own = copy(file, (*match)[1].empty() ? file : fs::path((*match)[1]));
    // $ORIGIN, since a colon or semicolon in the folder's name would split it.
    if (own.filename().native().starts_with("ld-")) {
      argv = {own, "--library-path", "$ORIGIN", argv.back()};
    }
  }
  return argv;
}

fs::path compiler_cache(const Environment& environment) {
  const Captured answer =
      capture({.argv = {"ccache", "--get-config", "cache_dir"}, .env = environment});
  const auto below = [&](const char* variable, const char* path) {
    const std::string top = value_of(environment, variable);
    return top.empty() ? fs::path() : fs::path(top) / path;
  };
  for (const fs::path& dir :
       {fs::path(answer.status == 0 ? first_line(answer.out) : ""), below("CCACHE_DIR", ""),
        below("XDG_CACHE_HOME", "ccache"), below("HOME", ".cache/ccache")}) {
    if (dir.empty()) continue;
    std::error_code error;
    fs::create_directories(dir, error);
    return fs::canonical(dir, error);
  }
  return {};
}

std::vector<Mount> mounts_for(const std::vector<fs::path>& folders) {
  std::map<fs::path, bool> wanted;
  for (const auto& folder : folders) {
    if (std::error_code error; !fs::is_directory(folder, error)) continue;
    wanted[folder] = false;
    for (const auto& history : history_of(folder)) wanted.emplace(history, true);
  }
  std::vector<Mount> mounts;
  for (const auto& [path, read_only] : wanted) {
    if (contains(path.native(), ":") || !path.has_relative_path()) {
      throw WorkError({.cause = "an engine cannot mount a folder with the name " + path.string(),
                       .hint = "rename the folder, or choose another with --state-dir"});
    }
    const bool is_covered = !mounts.empty() && is_within(path, mounts.back().path) &&
                            (read_only || !mounts.back().read_only);
    if (!is_covered) mounts.push_back({.path = path, .read_only = read_only});
  }
  return mounts;
}

Environment variables_to_pass(const Environment& environment) {
  static const Regex passed(
      R"(\A(CCACHE_(DISABLE|NODIRECT|RECACHE|READONLY|MAXSIZE|UMASK)|CUDA_VISIBLE_DEVICES|)"
      R"(GIT_CEILING_DIRECTORIES|SOURCE_DATE_EPOCH)\z)");
  Environment some = environment;
  std::erase_if(some, [](const auto& variable) { return !passed.found_in(variable.first); });
  return some;
}

}  // namespace assay::ci
