// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "support/text.h"

namespace assay::matrix {

/// Axis and value, in the order in which the project file names the axes.
using AxisValues = std::vector<std::pair<std::string, std::string>>;

/// "onednn=on,cuda=off".
std::string to_string(const AxisValues& values);

/// One value for every axis.
struct Cell {
  AxisValues values;

  /// As `to_string`, and "default" for the one cell of a project with no axes.
  std::string id() const;
  /// Empty if there is no such axis.
  std::string_view value_of(std::string_view axis) const;
  bool operator==(const Cell&) const = default;
};

/// A choice of cells. It matches a cell if one alternative does, so with none it matches nothing.
/// An alternative matches if the cell has one of the listed values on each of its axes.
struct Selector {
  using Alternative = std::map<std::string, Strings>;
  std::vector<Alternative> alternatives;

  static Selector everything() { return {.alternatives = {Alternative()}}; }
  bool matches(const Cell& cell) const;
};

}  // namespace assay::matrix
