// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstddef>
#include <vector>

#include "matrix/cells/space.h"

// How boxes tie axes to each other. No box may be empty.
namespace assay::matrix {

/// For each of `count` axes, the first axis that is tied to it. The wanted boxes are alternatives,
/// so together they are one tie.
std::vector<std::size_t> group_axes(std::size_t count, const std::vector<Box>& wanted,
                                    const std::vector<Box>& excluded);

/// The axes in an order that leaves few boxes half decided at any point. Each such box can double
/// the width of a decision diagram.
std::vector<std::size_t> order_axes(std::size_t count, const std::vector<Box>& boxes);

}  // namespace assay::matrix
