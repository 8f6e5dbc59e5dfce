// SPDX-License-Identifier: Apache-2.0
#include "matrix/terms.h"

#include <fmt/format.h>

#include <algorithm>

#include "matrix/named.h"

namespace assay::matrix {
namespace {

/// Adds the terms of one `--cell` to `terms`.
void add_terms(const Matrix& matrix, std::string_view text, Terms& terms) {
  if (text == "default" && matrix.axes.empty()) return;
  for (const std::string_view term : split(text, ',')) {
    const auto equals = term.find('=');
    if (equals == std::string_view::npos) {
      throw UserError({.cause = fmt::format("--cell takes AXIS=VALUE, not '{}'", term),
                       .hint = "'assay matrix' lists the cells"});
    }
    const std::string_view name = trim(term.substr(0, equals));
    const std::string_view value = trim(term.substr(equals + 1));
    const Axis* axis = find_named(matrix.axes, name);
    if (!axis) {
      throw UserError({.cause = fmt::format("unknown axis '{}' in --cell", name),
                       .hint = suggest(name, matrix.axes, "axes")});
    }
    if (!find_named(axis->values, value)) {
      throw UserError({.cause = fmt::format("axis '{}' has no value '{}'", name, value),
                       .hint = did_you_mean(value, names_of(axis->values))});
    }
    Strings& values = terms[axis->name];
    if (!contains(values, value)) values.emplace_back(value);
  }
}

}  // namespace

std::vector<Terms> read_choices(const Matrix& matrix, const Strings& texts) {
  std::vector<Terms> each;
  Terms together;
  for (const std::string& text : texts) {
    add_terms(matrix, text, each.emplace_back());
    add_terms(matrix, text, together);
  }
  const auto is_whole = [&](const Terms& terms) {
    return terms.size() == matrix.axes.size() &&
           std::ranges::all_of(terms, [](const auto& term) { return term.second.size() == 1; });
  };
  if (!each.empty() && std::ranges::all_of(each, is_whole)) return each;
  return {together};
}

std::string describe(const Matrix& matrix, const Terms& terms) {
  AxisValues values;
  for (const Axis& axis : matrix.axes) {
    const auto term = terms.find(axis.name);
    if (term == terms.end()) continue;
    for (const std::string& value : term->second) values.emplace_back(axis.name, value);
  }
  return to_string(values);
}

Selector narrowed(Selector selector, const Terms& terms) {
  for (auto& alternative : selector.alternatives) {
    for (const auto& term : terms) {
      Strings& values = alternative.insert(term).first->second;
      std::erase_if(values, [&](const auto& value) { return !contains(term.second, value); });
    }
  }
  return selector;
}

}  // namespace assay::matrix
