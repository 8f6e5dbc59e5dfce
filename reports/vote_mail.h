// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>

#include "ci/record/run.h"

namespace assay::reports {

/// The plain-text body of a reply to a release vote. The suggested vote, and what was not checked,
/// stand first.
std::string vote_mail(const ci::Run& run);

}  // namespace assay::reports
