// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>
#include <string_view>

// Which options this build has. See also has_profiler(), and the libraries of each KernelSet.

namespace oprt {

/// The date of the OpenMP specification, such as "201511". Empty without USE_OPENMP.
std::string openmp_version();

bool has_signal_handler();

/// The value of USE_SANITIZER, or empty.
std::string_view sanitizers();

}  // namespace oprt
