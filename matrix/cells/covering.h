// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "matrix/cells/space.h"

namespace assay::matrix {

/// Few rows of `space` that, together with the `given` rows, have every pair (`strength` 2) or
/// triple (3) of values that some row of `space` has. The space needs at least `strength` axes.
/// Nothing if that passes the limit on tuples or on cells.
///
/// The result depends on the arguments alone: the search has its own random numbers and stops on a
/// count of steps.
std::optional<std::vector<Row>> covering_rows(const Space& space, std::size_t strength,
                                              const std::vector<Row>& given);

}  // namespace assay::matrix
