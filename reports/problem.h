// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>

#include "reports/style.h"
#include "support/errors.h"

namespace assay::reports {

/// An error as compilers show one: place, cause, the line with its underline, and a hint.
std::string problem_text(const Problem& problem, const Style& style);

}  // namespace assay::reports
