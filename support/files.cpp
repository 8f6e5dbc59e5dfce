// SPDX-License-Identifier: Apache-2.0
#include "support/files.h"

#include <fcntl.h>
#include <glob.h>
#include <sys/file.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>

#include "support/errors.h"
#include "support/text.h"

namespace assay {
namespace {

using Produce = std::function<void(const Write&)>;

/// Errors name `path`, which `target` may be a draft of.
void write_through(const fs::path& target, const fs::path& path, const Produce& produce) {
  const Fd file(open(target.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (!file.is_open()) throw_errno("write", path.native());
  produce([&](std::string_view piece) {
    if (!write_all(file.get(), piece)) throw_errno("write", path.native());
  });
}

void make_removable(const fs::path& path) {
  std::error_code error;
  if (!fs::is_directory(fs::symlink_status(path, error))) return;
  fs::permissions(path, fs::perms::owner_all, fs::perm_options::add, error);
  for (fs::directory_iterator entry(path, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    make_removable(entry->path());
  }
}

}  // namespace

std::optional<std::string> try_read_file(const fs::path& path) {
  const Fd file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file.is_open()) return std::nullopt;
  std::string content;
  while (read_some(file.get(), content)) {
  }
  if (errno != 0) return std::nullopt;
  return content;
}

std::string read_file(const fs::path& path) {
  auto content = try_read_file(path);
  if (!content) throw_errno("read", path.native());
  return std::move(*content);
}

void write_file(const fs::path& path, std::string_view content) {
  write_file(path, [&](const Write& write) { write(content); });
}

void write_file(const fs::path& path, const Produce& produce) {
  std::error_code error;  // A folder that could not be made shows as a failed write.
  fs::create_directories(path.parent_path(), error);
  const auto status = fs::symlink_status(path, error);
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    write_through(path, path, produce);
    return;
  }
  const fs::path draft = path.parent_path() / (".draft-" + std::to_string(gettid()));
  try {
    write_through(draft, path, produce);
    if (rename(draft.c_str(), path.c_str()) != 0) throw_errno("write", path.native());
  } catch (...) {
    unlink(draft.c_str());
    throw;
  }
}

bool write_all(int fd, std::string_view data) {
  while (!data.empty()) {
    const auto written = write(fd, data.data(), data.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) data.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

bool read_some(int fd, std::string& buffer) {
  std::array<char, 65536> chunk;
  ssize_t count = 0;
  do {
    errno = 0;
    count = read(fd, chunk.data(), chunk.size());
  } while (count < 0 && errno == EINTR);
  if (count > 0) buffer.append(chunk.data(), static_cast<std::size_t>(count));
  return count > 0;
}

bool remove_tree(const fs::path& path) noexcept {
  std::error_code error;
  fs::remove_all(path, error);
  if (!error) return true;
  make_removable(path);
  fs::remove_all(path, error);
  return !error;
}

bool is_within(const fs::path& path, const fs::path& root) {
  const auto relative = path.lexically_normal().lexically_relative(root);
  return !relative.empty() && *relative.begin() != "..";
}

std::vector<fs::path> expand_glob(const std::string& pattern) {
  glob_t found{};
  const Handle<glob_t, globfree> owner(&found);
  if (glob(pattern.c_str(), GLOB_NOSORT, nullptr, &found) != 0) return {};
  std::vector<fs::path> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  std::ranges::sort(paths);
  return paths;
}

std::string escape_glob(std::string_view literal) {
  std::string pattern;
  for (const char c : literal) {
    if (contains("*?[]\\", {&c, 1})) pattern += '\\';
    pattern += c;
  }
  return pattern;
}

bool is_executable(const fs::path& path) {
  std::error_code error;
  return fs::is_regular_file(path, error) && access(path.c_str(), X_OK) == 0;
}

std::optional<fs::path> find_program(const std::string& name, std::string_view search_path) {
  if (contains(name, "/")) {
    return is_executable(name) ? std::optional<fs::path>(name) : std::nullopt;
  }
  for (const auto folder : split(search_path, ':')) {
    auto path = fs::path(folder) / name;
    if (!folder.empty() && is_executable(path)) return path;
  }
  return std::nullopt;
}

fs::path program_dir() {
  return fs::read_symlink("/proc/self/exe").parent_path();
}

TempDir::TempDir(const fs::path& parent) {
  std::string name = parent / "assay-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw_errno("make a folder in", parent.native());
  path_ = fs::canonical(name);
}

Fd try_lock(const fs::path& path) {
  Fd file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (!file.is_open()) throw_errno("open", path.native());
  if (flock(file.get(), LOCK_EX | LOCK_NB) == 0) return file;
  if (errno != EWOULDBLOCK) throw_errno("lock", path.native());
  return {};
}

}  // namespace assay
