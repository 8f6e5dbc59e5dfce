// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/builds/source_guard.h"

#include <algorithm>
#include <set>

#include "support/digest.h"

namespace assay::ci {
namespace {

constexpr std::string_view advice =
    "; set 'in_source: true' to give each build a private copy of the source";

std::string list_below(const fs::path& dir, const Strings& paths) {
  Strings names;
  for (const auto& path : paths) names.push_back(fs::path(path).lexically_relative(dir));
  return list_some(names, 3);
}

}  // namespace

SourceGuard::SourceGuard(const BuildSession& session) : session_(session), before_(scan()) {}

FileStates SourceGuard::scan() const {
  if (session_.work.in_source) return {};
  return states_in_folder(session_.work.source, excluded_paths(session_.workspace))
      .value_or(FileStates());
}

bool SourceGuard::is_in(const GitTree& tree, const fs::path& path) const {
  return tree.contains(path.lexically_relative(session_.snapshot.top));
}

std::string SourceGuard::ignored_digest() const {
  FileStates ignored = before_;
  std::erase_if(ignored,
                [&](const auto& file) { return is_in(session_.snapshot.files, file.first); });
  return digest_of_states(ignored);
}

/// By this build, and by earlier ones if they have not been touched since.
Strings SourceGuard::written_files() const {
  const fs::path record =
      session_.work.dir.parent_path() / (short_id({session_.work.source}) + ".written");
  const std::string text = try_read_file(record).value_or("");
  const auto lines = split(text, '\0');
  const std::set<std::string_view> earlier(lines.begin(), lines.end());

  Strings written;
  std::string remembered;
  for (const auto& [path, state] : scan()) {
    const auto old = before_.find(path);
    const std::string line = state.signature + path;
    const bool is_left = earlier.contains(line);
    if (!is_left && old != before_.end() && old->second == state) continue;
    written.push_back(path);
    // A source file may as well have been saved by its author while the build ran.
    if (is_left || !is_in(session_.snapshot.files, path)) remembered.append(line).push_back('\0');
  }
  if (remembered != text) write_file(record, remembered);
  return written;
}

/// Objects in the source folder that were linked but that no commit has: a build by hand left them.
Strings SourceGuard::objects_of_others(const std::vector<CompilerCall>& calls) const {
  std::set<std::string> objects;
  for (const auto& call : calls) {
    for (const auto& word : call.argv) {
      if (!word.ends_with(".o")) continue;
      const fs::path path = (call.cwd / word).lexically_normal();
      if (before_.contains(path) && !is_in(session_.snapshot.committed, path)) objects.insert(path);
    }
  }
  return {objects.begin(), objects.end()};
}

bool SourceGuard::judge(const std::vector<CompilerCall>& calls, bool is_tree_empty,
                        BuildReport& report) const {
  if (session_.work.in_source) return true;
  const fs::path& source = session_.work.source;
  if (const Strings written = written_files(); !written.empty()) {
    const std::string cause = "the build writes into the source folder, which all cells share (" +
                              list_below(source, written) + ")";
    if (is_usable(report.status) && (is_tree_empty || std::ranges::any_of(written, is_compiled))) {
      refuse(cause, report);
    } else {
      report.warnings.push_back(cause + std::string(advice));
    }
    return false;
  }
  const Strings objects = objects_of_others(calls);
  if (objects.empty() || !is_usable(report.status)) return true;
  refuse("the build links objects that another left in the source folder (" +
             list_below(source, objects) + ")",
         report);
  return false;
}

void SourceGuard::refuse(const std::string& cause, BuildReport& report) {
  report.status = BuildStatus::not_run;
  report.reason = cause + std::string(advice);
}

}  // namespace assay::ci
