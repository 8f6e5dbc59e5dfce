// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>
#include <vector>

#include "matrix/project.h"

namespace assay::matrix {

/// What `--cell` asks for: on each axis that it names, one of some values.
using Terms = Selector::Alternative;

/// The choices that the `--cell` flags make, each of which must leave a cell: one for each flag if
/// all are whole ids, and else one with all terms. Throws UserError for an unknown name.
std::vector<Terms> read_choices(const Matrix& matrix, const Strings& texts);

/// The terms as `--cell` takes them.
std::string describe(const Matrix& matrix, const Terms& terms);

/// Matches the cells that both `selector` and `terms` match.
Selector narrowed(Selector selector, const Terms& terms);

}  // namespace assay::matrix
