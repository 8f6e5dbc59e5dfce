// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <optional>

#include "cli/locations.h"
#include "support/http.h"

namespace assay::cli {

/// What the release commands take from the user's own project file, which they do not need.
struct ReleaseSettings {
  Locations locations;
  std::optional<ci::ProjectFile> file;
  matrix::Release release;  ///< Empty without a file.
  std::string name;         ///< The file's `name`, or else empty.
  fs::path folder;          ///< Where the file's relative paths start.
  HttpSettings http;

  /// A flag's value if it was given, else the file's: a URL, an absolute path, or empty.
  std::string source(const std::string& from_flag, const std::string& from_file) const;
};

/// Throws UserError if `--config` names a file that is not there.
ReleaseSettings read_release_settings(const Options& options);

/// Throws UserError if `-o` names one of the inputs.
void refuse_to_overwrite(const std::string& output, const Strings& inputs,
                         const ReleaseSettings& settings);

}  // namespace assay::cli
