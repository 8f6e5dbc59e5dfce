// SPDX-License-Identifier: Apache-2.0
#include "matrix/cells/rows.h"

#include <utility>

#include "matrix/named.h"

namespace assay::matrix {
namespace {

std::vector<Box> boxes_of(const Matrix& matrix, const Selector& selector) {
  std::vector<Box> boxes;
  for (const auto& alternative : selector.alternatives) {
    Box box;
    for (std::size_t axis = 0; axis < matrix.axes.size(); ++axis) {
      const auto term = alternative.find(matrix.axes[axis].name);
      if (term == alternative.end()) continue;
      for (const AxisValue& value : matrix.axes[axis].values) {
        box[axis].push_back(contains(term->second, value.name));
      }
    }
    // One that names an axis which the matrix lacks matches no cell.
    if (box.size() == alternative.size()) boxes.push_back(std::move(box));
  }
  return boxes;
}

}  // namespace

Row row_of(const Matrix& matrix, const Cell& cell) {
  Row row;
  for (const Axis& axis : matrix.axes) {
    const AxisValue* value = find_named(axis.values, cell.value_of(axis.name));
    row.push_back(value ? static_cast<std::size_t>(value - axis.values.data()) : unset);
  }
  return row;
}

Cell cell_of(const Matrix& matrix, const Row& row) {
  Cell cell;
  for (std::size_t axis = 0; axis < row.size(); ++axis) {
    cell.values.emplace_back(matrix.axes[axis].name, matrix.axes[axis].values[row[axis]].name);
  }
  return cell;
}

Space space_of(const Matrix& matrix, const Selector& wanted) {
  std::vector<std::size_t> sizes;
  sizes.reserve(matrix.axes.size());
  for (const Axis& axis : matrix.axes) sizes.push_back(axis.values.size());
  auto space = Space::make(sizes, boxes_of(matrix, wanted), boxes_of(matrix, matrix.exclude));
  if (!space) {
    throw UserError({.place = matrix.place,
                     .cause = "'exclude' and 'cells' tie too many axes to each other",
                     .hint = "make settings that travel together the fields of one axis"});
  }
  return std::move(*space);
}

}  // namespace assay::matrix
