// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>

#include "release/backports/audit.h"
#include "reports/style.h"

namespace assay::reports {

/// What the target lacks, and a count. With `all`, also what it has.
std::string backports_text(const release::backports::Audit& audit, bool all, const Style& style);

/// docs/json.md lists the keys.
std::string backports_json(const release::backports::Audit& audit);

}  // namespace assay::reports
