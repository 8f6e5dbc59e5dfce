// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace oprt {

struct SourceFrame {
  std::string symbol;  ///< Mangled. Empty if unknown.
  std::string file;
  int line = 0;  ///< 0 if unknown.
};

/// The functions that the code at `address` belongs to: inlined ones first, then the one that holds
/// them. Empty if nothing is known, as always in a build without libbacktrace.
std::vector<SourceFrame> source_frames(std::uintptr_t address);

}  // namespace oprt
