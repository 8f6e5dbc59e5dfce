// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>

#include "ci/record/run.h"

namespace assay::reports {

/// JUnit XML in the form of Jenkins' junit-10.xsd, with a `testsuite` for each suite in each cell.
/// What did not run is `skipped`. An incomplete run, and a failure outside any test, is an `error`,
/// so that a reader of this file alone never sees a pass that the verdict denies.
std::string junit_xml(const ci::Run& run);

}  // namespace assay::reports
