// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "matrix/cells/space.h"
#include "matrix/project.h"

// Between a matrix's names and the numbers that spaces and covering arrays work with.
namespace assay::matrix {

/// An axis on which the cell has no value of this matrix is unset.
Row row_of(const Matrix& matrix, const Cell& cell);
Cell cell_of(const Matrix& matrix, const Row& row);

/// The cells that match `wanted` and not the matrix's `exclude`; `include` plays no part.
/// Throws UserError if the selectors are too entangled.
Space space_of(const Matrix& matrix, const Selector& wanted);

}  // namespace assay::matrix
