// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/outputs.h"

#include <algorithm>

namespace assay::ci {

void exclude_results(const matrix::Suite& suite, const matrix::Matrix& matrix,
                     const matrix::Cell& cell, Workspace& workspace) {
  if (!suite.results) return;
  const auto lies_in_state = [](const std::string& name) {
    return name.starts_with("test.") || name == "build.dir";
  };
  if (std::ranges::any_of(suite.results->references(), lies_in_state)) return;
  const auto lookup =
      matrix::make_lookup(matrix, cell, workspace.environment, {{"source.dir", workspace.source}});
  workspace.not_source.push_back(
      (workspace.source / suite.results->text(lookup)).lexically_normal());
}

}  // namespace assay::ci
