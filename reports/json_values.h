// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>

#include "ci/record/json.h"

namespace assay::reports {

/// In every document, text that is absent is null.
inline ci::Json or_null(const std::string& text) {
  return text.empty() ? ci::Json() : ci::Json(text);
}

}  // namespace assay::reports
