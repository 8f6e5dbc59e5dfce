// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>

#include "ci/record/run.h"
#include "ci/record/verification.h"

// What the vote mail says of a candidate, for a run that `validate` made.
namespace assay::reports {

/// "demo, candidate demo-1.2.0.tar.gz". For a run with no candidate, its `source_phrase`.
std::string subject_phrase(const ci::RunStart& start);

Strings candidate_not_checked(const ci::Validation& validation);

/// Those, if the run has a candidate, and then its own gaps of both kinds.
Strings all_gaps(const ci::Run& run);

/// Each check that ran, with its status.
Strings candidate_checked(const ci::Validation& validation, const std::vector<ci::Build>& builds);

/// What was voted on: where it lies, its digests, signers, commit and keys. Lines that are never
/// wrapped, so that they can be copied.
std::string candidate_identity(const ci::Verification& verification);

/// Empty if there are none.
std::string candidate_findings(const ci::Verification& verification);

/// "a regression: it passed in run 1a2b3c4d". Empty without a previous run.
std::string regression_phrase(const ci::Failure& failure, const ci::Run& run);

}  // namespace assay::reports
