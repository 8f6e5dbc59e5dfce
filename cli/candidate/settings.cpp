// SPDX-License-Identifier: Apache-2.0
#include "cli/candidate/settings.h"

#include "support/git_remote.h"

namespace assay::cli {

std::string ReleaseSettings::source(const std::string& from_flag,
                                    const std::string& from_file) const {
  const std::string& name = from_flag.empty() ? from_file : from_flag;
  if (name.empty() || name == "-" || is_git_url(name)) return name;
  return ((from_flag.empty() ? folder : locations.start) / name).lexically_normal();
}

ReleaseSettings read_release_settings(const Options& options) {
  ReleaseSettings settings{.locations = locate(options),
                           .http = {.environment = current_environment()}};
  settings.folder = settings.locations.config.parent_path();
  if (!options.config.empty() || fs::exists(settings.locations.config)) {
    settings.file = read_project(settings.locations, options);
    settings.release = settings.file->project.release;
    settings.name = settings.file->project.name;
  }
  return settings;
}

void refuse_to_overwrite(const std::string& output, const Strings& inputs,
                         const ReleaseSettings& settings) {
  if (output.empty() || output == "-") return;
  const fs::path& start = settings.locations.start;
  for (const auto& input : inputs) {
    std::error_code error;
    if (input.empty() || !fs::equivalent(start / output, start / input, error)) continue;
    throw UserError({.place = {.file = output},
                     .cause = "this is an input, and would be lost",
                     .hint = "give -o another name"});
  }
}

}  // namespace assay::cli
