// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>

#include "matrix/settings/mapping.h"
#include "reports/style.h"

namespace assay::reports {

/// The cell, the settings that chose it, and every one that did not.
std::string mapping_text(const matrix::Settings& settings, const matrix::Mapping& mapping,
                         const Style& style);

/// How the cell may differ from the user's build, as sentences for a run's warnings.
Strings mapping_notes(const matrix::Settings& settings, const matrix::Mapping& mapping);

}  // namespace assay::reports
