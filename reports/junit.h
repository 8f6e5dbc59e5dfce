// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "ci/record/run.h"
#include "support/files.h"

namespace assay::reports {

/// JUnit XML in the form of Jenkins' junit-10.xsd, with a `testsuite` for each suite in each cell.
/// What did not run is `skipped`. An incomplete run, and a failure outside any test, is an `error`,
/// so that a reader of this file alone never sees a pass that the verdict denies.
void write_junit_xml(const ci::Run& run, const Write& write);

}  // namespace assay::reports
