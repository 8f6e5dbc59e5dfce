// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ci/runner/suites/observation.h"

namespace assay::ci {

/// The tests in a GoogleTest XML report. A test that the program
/// never started is `not_run`. One with an empty name stands for a failure outside the tests.
/// Nothing if the file is missing or damaged.
std::optional<std::vector<Observation>> read_gtest_report(const fs::path& path);

/// The names in a GoogleTest XML listing. Nothing if the file is missing or damaged.
std::optional<Strings> read_gtest_listing(const fs::path& path);

/// Adds one failed check to a test's message. The first gives the test its location.
void add_failed_check(Observation& test, const std::string& file, int line, std::string_view text);

/// Gives a failed GoogleTest test the place and words of its first failed check, from its output.
void quote_failed_check(Observation& seen);

}  // namespace assay::ci
