// SPDX-License-Identifier: Apache-2.0
#include <utility>

#include "matrix/named.h"
#include "matrix/project.h"

namespace assay::matrix {
namespace {

/// The value of "AXIS" or "AXIS.FIELD".
Strings matrix_value(const Matrix& matrix, const Cell& cell, std::string_view name) {
  const auto dot = name.find('.');
  const std::string_view chosen = cell.value_of(name.substr(0, dot));
  if (dot == std::string_view::npos) return {std::string(chosen)};

  const Axis* axis = find_named(matrix.axes, name.substr(0, dot));
  const AxisValue* value = axis ? find_named(axis->values, chosen) : nullptr;
  if (!value) return {};
  const auto field = value->fields.find(std::string(name.substr(dot + 1)));
  return field == value->fields.end() ? Strings() : field->second;
}

}  // namespace

Lookup make_lookup(const Matrix& matrix, const Cell& cell, const Environment& environment,
                   Environment values) {
  return [&matrix, &cell, &environment, values = std::move(values)](std::string_view name) {
    const std::string_view rest = name.substr(name.find('.') + 1);
    if (name.starts_with("matrix.")) return matrix_value(matrix, cell, rest);
    if (name.starts_with("env.")) return Strings{value_of(environment, rest)};
    return Strings{value_of(values, name)};
  };
}

}  // namespace assay::matrix
