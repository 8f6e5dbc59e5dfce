// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "matrix/project.h"

namespace assay::matrix {

/// What a user asked for with `--plan`, `--cell` and `--suite`.
struct Request {
  std::string plan;  ///< Empty for the default.
  Strings cells;     ///< Each "AXIS=VALUE" or "AXIS=VALUE,AXIS=VALUE...", such as a cell's id.
  Strings suites;
};

struct Selection {
  std::string plan;         ///< The plan that applied, if one did.
  std::vector<Cell> cells;  ///< Never empty. The first axis varies slowest.
  Strings suites;           ///< In the file's order.
  Strings first;            ///< Those of `suites` that gate the rest.
};

/// The cells and suites to run. Throws UserError for an unknown name, or if no cell is left.
///
/// `--cell` terms on different axes must all hold and terms on one axis are alternatives; several
/// whole cell ids choose just those cells. With a named plan, cells and suites narrow that plan.
/// Without one, each replaces that part of the first plan, so a printed reproduction works for any
/// cell and suite.
Selection select(const Project& project, const Request& request);

/// What `assay matrix` lists: as `select`, but with no plan named it starts from the whole matrix.
std::vector<Cell> list_cells(const Project& project, const Request& request);

/// How many cells the matrix has with `cover: all`, without enumerating them. Saturates.
std::uint64_t count_cells(const Matrix& matrix);

/// Pairs of values of two different axes.
struct PairCoverage {
  std::uint64_t covered = 0;   ///< That one of the given cells has.
  std::uint64_t possible = 0;  ///< That some cell of the matrix has.
};
PairCoverage pair_coverage(const Matrix& matrix, const std::vector<Cell>& cells);

}  // namespace assay::matrix
