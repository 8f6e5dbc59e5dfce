// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "ci/record/run.h"
#include "support/files.h"

namespace assay::reports {

/// A report that is written after every run, and that `assay report --format` gives.
struct Format {
  std::string_view name;
  std::string_view file;
  void (*write)(const ci::Run&, const Write&);
};

std::span<const Format> all_formats();

}  // namespace assay::reports
