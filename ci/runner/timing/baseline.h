// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "ci/runner/work_list.h"

namespace assay::ci {

/// Another commit of the project, built and set up for a run's benchmark suites.
struct Baseline {
  std::string name;  ///< As the user typed it.
  std::string commit;
  Workspace workspace;
  WorkList work;  ///< Has a job for each of the run's jobs that has benchmarks.
  Run built;      ///< A result without a test says why a job is not ready.
};

}  // namespace assay::ci
