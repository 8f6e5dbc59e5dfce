// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/outputs.h"

#include <algorithm>
#include <set>

namespace assay::ci {

void exclude_results(const matrix::Project& project, const std::vector<RunCell>& cells,
                     Workspace& workspace) {
  const auto lies_in_state = [](const std::string& name) {
    return name.starts_with("test.") || name == "build.dir";
  };
  std::set<fs::path> files;
  for (const auto& suite : project.suites) {
    if (!suite.results || std::ranges::any_of(suite.results->references(), lies_in_state)) continue;
    for (const auto& entry : cells) {
      const auto lookup = matrix::make_lookup(project.matrix, entry.cell, workspace.environment,
                                              {{"source.dir", workspace.source}});
      files.insert((workspace.source / suite.results->text(lookup)).lexically_normal());
    }
  }
  // A name that is made of an unset variable must not leave a whole folder out.
  std::erase_if(files, [](const fs::path& file) {
    std::error_code ignored;
    return fs::is_directory(file, ignored);
  });
  workspace.not_source.insert(workspace.not_source.end(), files.begin(), files.end());
}

}  // namespace assay::ci
