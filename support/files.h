// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/handle.h"

namespace assay {

namespace fs = std::filesystem;

/// Throws WorkError if the file cannot be read.
std::string read_file(const fs::path& path);
std::optional<std::string> try_read_file(const fs::path& path);

/// Replaces the file in one step, so that a reader never sees half of it. Makes its folder.
/// A link, device or pipe is written through instead.
void write_file(const fs::path& path, std::string_view content);

/// Takes the next piece of a text that is too large to hold at once.
using Write = std::function<void(std::string_view)>;

/// As above, with the content that `produce` writes.
void write_file(const fs::path& path, const std::function<void(const Write&)>& produce);

/// Writes all of `data`. False, with errno set, if that fails.
[[nodiscard]] bool write_all(int fd, std::string_view data);

/// Appends what one read() gives to `buffer`. False at the end of the input or on an error.
[[nodiscard]] bool read_some(int fd, std::string& buffer);

/// Removes a tree, read-only folders included. False if something stays.
bool remove_tree(const fs::path& path) noexcept;

/// Whether `path` is `root` or lies below it, judging by the names alone.
bool is_within(const fs::path& path, const fs::path& root);

/// The paths that a shell pattern matches, sorted. A backslash makes a character literal.
std::vector<fs::path> expand_glob(const std::string& pattern);
std::string escape_glob(std::string_view literal);

bool is_executable(const fs::path& path);

/// Finds a program as a shell does. A name with a slash is not searched for.
std::optional<fs::path> find_program(const std::string& name, std::string_view search_path);

/// The folder that holds the running program.
fs::path program_dir();

/// A new private folder, removed with all it holds.
class TempDir {
 public:
  explicit TempDir(const fs::path& parent = fs::temp_directory_path());
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;
  ~TempDir() { remove_tree(path_); }

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

/// An exclusive lock between processes, held until the Fd closes or its process dies.
/// Gives a closed Fd if another process holds it.
Fd try_lock(const fs::path& path);

}  // namespace assay
