// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "matrix/yaml/source.h"

namespace assay::matrix::yaml {

/// How the parser gave up.
struct Stop {
  std::string_view message;
  std::size_t offset = 0;
  std::size_t progress = 0;            ///< Where the last value that it read starts.
  std::optional<std::size_t> bracket;  ///< The innermost `[` or `{` that is open.
};

/// Throws a UserError that names the mistake behind `stop`, which often stands on an earlier line.
[[noreturn]] void fail_syntax(const Source& source, const Stop& stop);

}  // namespace assay::matrix::yaml
