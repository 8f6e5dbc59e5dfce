// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/suites/unfinished.h"

namespace assay::ci {

Observation observe_unfinished(const Ending& ending, Duration timeout, std::string_view when) {
  Observation seen = observe_ending(ending, timeout);
  if (ending.kind != Ending::Kind::exited) return seen;
  seen.outcome = Outcome::failed;
  seen.abnormal = true;
  seen.status_only = false;
  seen.message = "the program exited with status " + std::to_string(ending.exit_code.value_or(0)) +
                 " " + std::string(when);
  return seen;
}

}  // namespace assay::ci
