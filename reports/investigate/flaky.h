// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "ci/investigate/flaky.h"
#include "reports/style.h"

namespace assay::reports {

/// "10 of 100 times (10%; 95% interval 5.5% to 17%)".
std::string rate_phrase(ci::Rate rate);

std::string flaky_text(const ci::FlakyStudy& study, const Style& style);

}  // namespace assay::reports
