// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ci/record/result.h"

namespace assay::ci {

inline constexpr std::uint64_t largest_xml_file = std::uint64_t{256} << 20U;

/// One test of a JUnit file.
struct JunitCase {
  std::string class_name;  ///< May be empty.
  std::string name;
  /// Passed, failed, skipped, flaky (the file records a pass on a rerun) or not run.
  Outcome outcome = Outcome::passed;
  bool is_error = false;  ///< It failed by no check of its own.
  std::string message;    ///< The first line stands alone. For a skipped test, the reason.
  std::string output;     ///< The details of its failure, then what it printed.
  Duration duration{};

  /// "CLASS.NAME", or the name alone.
  std::string full_name() const { return class_name.empty() ? name : class_name + "." + name; }
};

/// The tests of a JUnit file, in its order. Each full name appears once, with the worst outcome
/// that the file gives it. Throws UserError, with `file_name` and the place, if it is no such file,
/// is cut off, is larger than 256 MiB or is nested more than 100 deep. A suite's own error, or a
/// count of failures that none of its tests bears out, becomes a failed test named after the suite.
std::vector<JunitCase> read_junit(std::string_view bytes, const std::string& file_name);

}  // namespace assay::ci
