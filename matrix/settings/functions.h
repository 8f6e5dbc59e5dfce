// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>
#include <string_view>

#include "support/text.h"

namespace assay::matrix::make {

/// One of make's functions that only computes text from its expanded arguments.
struct TextFunction {
  std::string_view name;
  std::size_t arity;
  std::string (*call)(const Strings& arguments);
};

/// Null if there is none of that name.
const TextFunction* find_text_function(std::string_view name);

}  // namespace assay::matrix::make
