// SPDX-License-Identifier: Apache-2.0
#include <fmt/format.h>

#include <algorithm>

#include "matrix/cells/rows.h"
#include "matrix/limits.h"
#include "matrix/named.h"
#include "matrix/read/names.h"
#include "matrix/read/sections.h"

namespace assay::matrix {
namespace {

using yaml::Node;

Strings matrix_keys() {
  return {"exclude", "include", "cover"};
}

/// `culprit` shows that `axis` is not written as one. It may be a misspelt key of `matrix`.
[[noreturn]] void fail_as_axis(const Node& axis, const Node& culprit, std::string_view expected) {
  const std::string nearest = did_you_mean(axis.key, matrix_keys());
  if (nearest.starts_with("did you mean")) {
    axis.fail_at_key(fmt::format("'{}' is neither an axis nor a key of 'matrix'", axis.key),
                     nearest);
  }
  culprit.fail_type(expected,
                    "an axis is a list such as [off, on], or a map from each value to its fields");
}

AxisValue read_value_with_fields(const Node& entry) {
  check_value_name(entry.key, *entry.source, entry.key_span);
  AxisValue value{.name = entry.key};
  if (entry.type == Node::Type::empty) return value;
  for (const Node& field : entry.entries()) {
    Strings& items = value.fields[read_undotted_name(field, "field")];
    for (const Node& item : field.one_or_many()) items.push_back(read_literal(item));
  }
  return value;
}

Axis read_axis(const Node& node) {
  Axis axis{.name = read_undotted_name(node, "axis")};
  if (node.children.empty()) fail_as_axis(node, node, "a list of values");
  for (const Node& child : node.children) {
    if (node.is_map()) {
      if (child.is_scalar() || child.is_list()) fail_as_axis(node, child, "a map of fields");
      axis.values.push_back(read_value_with_fields(child));
      continue;
    }
    if (!child.is_scalar()) fail_as_axis(node, child, "text");
    check_value_name(child.scalar, *child.source, child.span);
    if (find_named(axis.values, child.scalar)) {
      child.fail(fmt::format("repeated value '{}' of axis '{}'", child.scalar, axis.name),
                 "remove one of the two");
    }
    axis.values.push_back({.name = child.scalar});
  }
  return axis;
}

std::vector<Axis> read_axes(const Node& node) {
  std::vector<Axis> axes;
  std::size_t values = 0;
  for (const Node& entry : node.entries()) {
    if (contains(matrix_keys(), entry.key)) continue;
    values += entry.children.size();
    if (axes.size() == limits::axes || values > limits::axis_values) {
      entry.fail_at_key(fmt::format("the matrix has more than {} axes or {} values", limits::axes,
                                    limits::axis_values),
                        "split it over several project files, and choose one with --config");
    }
    axes.push_back(read_axis(entry));
  }
  return axes;
}

std::vector<Cell> read_include(const Node& node, const Matrix& matrix) {
  const Selector selector = read_selector(node, matrix, Empty::allowed);
  for (const Node& entry : node.one_or_many()) {
    for (const Node& value : entry.children) {
      if (value.is_list()) value.fail_type("one value", "each entry of 'include' is one cell");
    }
  }
  std::vector<Cell> cells;
  for (const auto& named : selector.alternatives) {
    Cell cell;
    for (const Axis& axis : matrix.axes) {
      const auto given = named.find(axis.name);
      cell.values.emplace_back(axis.name,
                               given == named.end() ? axis.values[0].name : given->second[0]);
    }
    if (std::ranges::find(cells, cell) == cells.end()) cells.push_back(std::move(cell));
  }
  return cells;
}

}  // namespace

Cover read_cover(const Node& node) {
  const std::string word = node.word({"all", "pairs", "triples"});
  if (word == "all") return Cover::all;
  return word == "pairs" ? Cover::pairs : Cover::triples;
}

Matrix read_matrix(const Node& node) {
  Matrix matrix{.axes = read_axes(node), .place = node.key_place()};
  if (const Node* cover = node.find("cover")) matrix.cover = read_cover(*cover);
  if (const Node* include = node.find("include")) matrix.include = read_include(*include, matrix);
  if (const Node* exclude = node.find("exclude")) {
    matrix.exclude = read_selector(*exclude, matrix, Empty::allowed);
    if (space_of(matrix, Selector::everything()).count() == 0 && matrix.include.empty()) {
      exclude->fail_at_key("'exclude' removes every cell",
                           "an entry removes each cell that has all of the entry's values");
    }
  }
  return matrix;
}

}  // namespace assay::matrix
