// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/text.h"

namespace assay::matrix::draft {

struct CMakeCall {
  std::string command;  ///< In lower case.
  Strings arguments;    ///< Without their quotes, and not expanded.

  /// Empty if there are not so many.
  std::string argument(std::size_t index) const {
    return index < arguments.size() ? arguments[index] : "";
  }
};

/// The calls in a CMake file, whichever branch or function they are in. Takes any text.
std::vector<CMakeCall> cmake_calls(std::string_view text);

}  // namespace assay::matrix::draft
