// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>

#include "matrix/draft/draft.h"
#include "reports/style.h"

namespace assay::reports {

/// What `assay init` did with a draft.
struct Written {
  std::string file;  ///< Empty if it was only printed.
  std::string next;  ///< The command to run next.
};

std::string init_text(const matrix::Draft& draft, const Written& written, const Style& style);
std::string init_json(const matrix::Draft& draft, const Written& written);

}  // namespace assay::reports
