// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>

#include "ci/runner/session.h"

namespace assay::ci {

struct Reproduction {
  enum class Finding {
    same_failure,
    other_failure,  ///< It failed again, but the cause differs.
    passed,
    not_run,
  };
  Finding finding = Finding::not_run;
  std::string reason;  ///< Why it did not run.
  Strings caveats;     ///< Conditions of the first run that could not be brought back.
  Run run;
};

/// Runs a stored failure again with its source, cell, environment and seeds: in the workspace if
/// the source there is still the same, and else in the state folder's work tree. Throws WorkError
/// if the source cannot be restored.
Reproduction reproduce(Session& session, const Run& original, const Failure& failure,
                       Workspace workspace, EventSink& sink, const std::string& version);

}  // namespace assay::ci
