// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "ci/record/run.h"

namespace assay::reports {

/// A report that is written after every run, and that `assay report --format` gives.
struct Format {
  std::string_view name;
  std::string_view file;
  std::string (*render)(const ci::Run&);
};

std::span<const Format> all_formats();

}  // namespace assay::reports
