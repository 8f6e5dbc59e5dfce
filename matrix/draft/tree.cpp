// SPDX-License-Identifier: Apache-2.0
#include "matrix/draft/tree.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "support/encoding.h"

namespace assay::matrix::draft {
namespace {

// docs/init.md states these.
constexpr std::size_t most_entries = 50'000;
constexpr std::size_t most_matches = 2'000;
constexpr int most_depth = 5;
constexpr std::uintmax_t most_bytes = 1U << 20U;

bool is_vendored(const std::string& name) {
  static const Regex names(
      R"((?i)\A(?:(?:third|3rd)[-_]?party|vendor(?:ed)?|ext|extern|externals?|_?deps|)"
      R"(dependencies|subprojects|submodules|node_modules)\z)");
  return names.found_in(name);
}

bool is_generated(const fs::path& dir) {
  std::error_code error;
  return std::ranges::any_of(Strings{"CMakeCache.txt", "meson-private", "pyvenv.cfg"},
                             [&](const auto& mark) { return fs::exists(dir / mark, error); });
}

std::vector<fs::directory_entry> sorted_entries(const fs::path& dir) {
  std::vector<fs::directory_entry> entries;
  std::error_code error;
  for (fs::directory_iterator it(dir, error), end; it != end && entries.size() < most_entries;
       it.increment(error)) {
    entries.push_back(*it);
  }
  std::ranges::sort(entries);
  return entries;
}

}  // namespace

Tree::Tree(fs::path root) : root_(std::move(root)) {
  std::size_t seen = 0;
  for (std::deque<std::string> folders = {""}; !folders.empty() && seen < most_entries;
       folders.pop_front()) {
    const std::string folder = folders.front();
    for (const auto& entry : sorted_entries(root_ / folder)) {
      ++seen;
      const std::string name = entry.path().filename();
      std::error_code error;
      if (name.starts_with('.') || name == "CMakeFiles") continue;
      if (!entry.is_directory(error)) {
        files_.push_back(folder + name);
      } else if (is_vendored(name)) {
        vendored_.push_back(folder + name + "/");
      } else if (!entry.is_symlink(error) && std::ranges::count(folder, '/') < most_depth &&
                 !is_generated(entry.path())) {
        folders.push_back(folder + name + "/");
      }
    }
  }
}

bool Tree::has(const std::string& path) const {
  std::error_code error;
  return fs::is_regular_file(root_ / path, error);
}

std::string Tree::read(const std::string& path) const {
  std::error_code error;
  if (!has(path) || fs::file_size(root_ / path, error) > most_bytes) return {};
  return decode_text(try_read_file(root_ / path).value_or(""));
}

Strings Tree::files(const std::string& folder, const Regex& name) const {
  Strings found;
  for (const std::string& path : files_) {
    if (found.size() < most_matches && path.starts_with(folder) &&
        name.found_in(path.substr(path.rfind('/') + 1))) {
      found.push_back(path);
    }
  }
  return found;
}

std::optional<std::string> Tree::folder_with(const std::string& file, const Regex& content) const {
  for (const char* folder : {"", "src/", "source/", "cpp/", "c/", "native/", "cmake/",
                             "build/cmake/", "build/meson/", "lib/"}) {
    if (content.found_in(read(folder + file))) return folder;
  }
  return std::nullopt;
}

std::vector<Regex::Match> all_matches(const Regex& pattern, std::string_view text) {
  std::vector<Regex::Match> matches;
  while (auto match = pattern.first(text)) {
    text = {match->front().end(), text.end()};
    matches.push_back(std::move(*match));
  }
  return matches;
}

}  // namespace assay::matrix::draft
