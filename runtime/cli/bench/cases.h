// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "oprt/shape.h"

namespace oprt::cli {

/// One line of a shapes file, such as "fully_connected 32,3,256,256 hidden=64 flatten=0".
struct BenchCase {
  std::string op;
  Shape shape;  ///< Of the first input.
  std::map<std::string, std::int64_t> attributes;
  std::string place;  ///< "FILE:LINE", for errors.

  /// Such as "fully_connected/32x3x256x256/flatten:0/hidden:64".
  std::string name() const;
};

/// Throws Error with `file` and the line.
std::vector<BenchCase> parse_cases(std::string_view text, std::string_view file);
std::vector<BenchCase> read_cases(const std::string& path);

}  // namespace oprt::cli
