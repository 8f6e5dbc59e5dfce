// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/builds/file_states.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <fstream>

#include "support/digest.h"

namespace assay::ci {
namespace {

/// Calls `visit(path, is a folder)` for all below `dir`; it says whether to go in.
template <typename Visit>
void walk(const fs::path& dir, const Visit& visit) {
  std::error_code error;
  for (fs::directory_iterator entry(dir, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    std::error_code vanished;
    const bool is_folder = !entry->is_symlink(vanished) && entry->is_directory(vanished);
    if (visit(entry->path(), is_folder) && is_folder) walk(entry->path(), visit);
  }
}

bool belongs_to_another_tool(const fs::path& dir) {
  const auto has = [&](const char* name) { return !state_of(dir / name).signature.empty(); };
  return dir.filename().native().starts_with('.') || dir.filename() == "__pycache__" ||
         has("CACHEDIR.TAG") || has("CMakeCache.txt") || has("meson-private");
}

}  // namespace

FileState state_of(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {};
  const auto nanoseconds = [](timespec time) { return time.tv_sec * 1'000'000'000 + time.tv_nsec; };
  FileState state{.modified = nanoseconds(status.st_mtim), .changed = nanoseconds(status.st_ctim)};
  state.signature =
      fmt::format("{} {} {} {}", state.modified, state.changed, status.st_size, status.st_ino);
  return state;
}

FileStates states_in_tree(const fs::path& dir) {
  FileStates states;
  walk(dir, [&](const fs::path& path, bool is_folder) {
    if (path.filename() == ".git") return false;
    std::error_code no_link;
    const fs::path target = fs::read_symlink(path, no_link);
    if (is_folder || !no_link) {
      states[path] = {.signature = is_folder ? "folder" : "link " + target.native()};
    } else {
      states[path] = state_of(path);
    }
    return true;
  });
  return states;
}

std::optional<FileStates> states_in_folder(const fs::path& dir,
                                           const std::vector<fs::path>& excluded,
                                           std::size_t most) {
  FileStates states;
  walk(dir, [&](const fs::path& path, bool is_folder) {
    if (states.size() > most || std::ranges::find(excluded, path) != excluded.end()) return false;
    if (is_folder) return !belongs_to_another_tool(path);
    std::error_code error;
    if (!fs::is_directory(path, error)) states[path] = state_of(path);
    return false;
  });
  if (states.size() > most) return std::nullopt;
  return states;
}

std::string digest_of_states(const FileStates& states) {
  Strings parts;
  for (const auto& [path, state] : states) parts.insert(parts.end(), {path, state.signature});
  return digest_of(parts);
}

bool is_compiled(const fs::path& path) {
  if (std::error_code error; !fs::is_regular_file(path, error)) return false;
  std::string start(8, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  // The last is LLVM's bitcode, which Clang writes as objects under -flto.
  return start.starts_with("\177ELF") || start == "!<arch>\n" || start == "!<thin>\n" ||
         start.starts_with("BC\xC0\xDE");
}

}  // namespace assay::ci
