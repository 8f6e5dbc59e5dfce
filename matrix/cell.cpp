// SPDX-License-Identifier: Apache-2.0
#include "matrix/cell.h"

#include <algorithm>

namespace assay::matrix {

std::string to_string(const AxisValues& values) {
  std::string text;
  for (const auto& [axis, value] : values) {
    if (!text.empty()) text += ',';
    text.append(axis).append("=").append(value);
  }
  return text;
}

std::string Cell::id() const {
  return values.empty() ? "default" : to_string(values);
}

std::string_view Cell::value_of(std::string_view axis) const {
  for (const auto& [name, value] : values) {
    if (name == axis) return value;
  }
  return {};
}

bool Selector::matches(const Cell& cell) const {
  const auto holds = [&](const auto& term) {
    return contains(term.second, cell.value_of(term.first));
  };
  return std::ranges::any_of(alternatives, [&](const Alternative& alternative) {
    return std::ranges::all_of(alternative, holds);
  });
}

}  // namespace assay::matrix
