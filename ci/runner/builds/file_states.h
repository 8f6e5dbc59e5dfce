// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "support/files.h"

// Telling that files have changed without reading them.
namespace assay::ci {

struct FileState {
  std::int64_t modified = 0;  ///< In nanoseconds since 1970.
  std::int64_t changed = 0;   ///< The kernel's own record, which no program can set back.
  std::string signature;      ///< Differs after any change. Empty for a missing file.

  bool operator==(const FileState&) const = default;
};

/// Follows links.
FileState state_of(const fs::path& path);

/// By absolute path.
using FileStates = std::map<std::string, FileState>;

/// Every file, link and folder below a build tree, but for what is in `.git`. A folder's state
/// says only that it exists.
FileStates states_in_tree(const fs::path& dir);

/// The files and links below `dir`, but for those in `excluded`, in hidden folders, in caches and
/// in the build trees of CMake and Meson. Nothing if there are more than `most`.
std::optional<FileStates> states_in_folder(const fs::path& dir,
                                           const std::vector<fs::path>& excluded,
                                           std::size_t most = SIZE_MAX);

std::string digest_of_states(const FileStates& states);

/// Whether the file is an object, a library or a program.
bool is_compiled(const fs::path& path);

}  // namespace assay::ci
