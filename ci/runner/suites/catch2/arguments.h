// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <span>
#include <string>

#include "ci/record/frame.h"
#include "ci/runner/suites/suite_kind.h"

namespace assay::ci {

/// The name of a test case that shares its own with another: "NAME @FILE:LINE".
std::string name_with_place(const std::string& name, const Frame& place);

/// A copy without the suite's own choice of reporter, and with a seed unless the suite gives one.
Launch with_catch2_settings(Launch launch);

/// A copy without the words that would add to the tests that `--input-file` names, or thin them.
Launch without_selection(Launch launch);

/// The text of an `--input-file` for these tests. Catch2 ignores case and always takes `*` at
/// either end for a wildcard, so this may select more.
std::string input_file_for(std::span<const std::string> tests);

}  // namespace assay::ci
