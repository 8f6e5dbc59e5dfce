// SPDX-License-Identifier: Apache-2.0
#include "matrix/settings/uses.h"

#include <functional>
#include <set>

#include "matrix/settings/limits.h"

namespace assay::matrix {
namespace {

using Table = std::map<std::string, std::vector<Use>>;

std::string plain_name(std::string_view name) {
  return replace_all(to_lower(name), "-", "_");
}

/// Adds a use for each variable that the NAME=VALUE words of some of the cells set.
void add_uses(Table& table, const std::vector<Cell>& cells, const Condition& condition,
              const std::function<Strings(const Cell&)>& words_in) {
  static const Regex assignment(R"(\A(?:-D)?(\w[\w./+-]*)(?::[A-Z]+)?=((?s:.*)))");
  Use blank{.condition = condition};
  for (const Cell& cell : cells) blank.cases.push_back({.where = cell.values});
  std::map<std::string, Use> found;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    for (const std::string& word : words_in(cells[i])) {
      const auto match = assignment.first(word);
      if (!match) continue;
      Use& use = found.try_emplace(std::string((*match)[1]), blank).first->second;
      use.cases[i].values.emplace_back((*match)[2]);
    }
  }
  for (auto& [name, use] : found) table[name].push_back(std::move(use));
}

std::vector<Cell> crossed(const std::vector<Cell>& cells, const Axis& axis) {
  std::vector<Cell> result;
  for (const Cell& cell : cells) {
    for (const AxisValue& value : axis.values) {
      result.emplace_back(cell).values.emplace_back(axis.name, value.name);
    }
  }
  return result;
}

/// Every combination of the axes that the template uses. None if it depends on anything else.
std::vector<Cell> combinations_for(const Matrix& matrix, const Template& text) {
  std::set<std::string_view> used;
  const Strings references = text.references();
  for (const std::string& reference : references) {
    if (!reference.starts_with("matrix.")) return {};
    used.insert(split(reference, '.')[1]);
  }
  std::vector<Cell> cells(1);
  for (const Axis& axis : matrix.axes) {
    if (!used.contains(axis.name)) continue;
    if (cells.size() * axis.values.size() > limits::combinations) return {};
    cells = crossed(cells, axis);
  }
  return cells;
}

/// `text` is the value of the variable `name`, or with no name an argument.
void add_template(Table& table, const Matrix& matrix, const Condition& condition,
                  const std::string& name, const Template& text) {
  const Environment none;
  add_uses(table, combinations_for(matrix, text), condition, [&](const Cell& cell) {
    const Lookup lookup = make_lookup(matrix, cell, none, {});
    return name.empty() ? text.words(lookup) : Strings{name + "=" + text.text(lookup)};
  });
}

}  // namespace

Uses::Uses(const Project& project) {
  const Matrix& matrix = project.matrix;
  const auto add_all = [&](const Variables& variables, const Condition& condition) {
    for (const auto& [name, text] : variables) {
      add_template(by_variable_, matrix, condition, name, text);
    }
  };
  for (const Build& build : project.builds) {
    add_all(build.define, build.condition);
    add_all(build.env, build.condition);
    if (build.command.shell) continue;
    for (const Template& word : build.command.empty() ? build.args : build.command.words) {
      add_template(by_variable_, matrix, build.condition, "", word);
    }
  }
  for (const Suite& suite : project.suites) add_all(suite.env, suite.condition);

  const Environment none;
  for (const Axis& axis : matrix.axes) {
    const std::vector<Cell> cells = crossed({Cell()}, axis);
    add_uses(by_variable_, cells, {}, [&](const Cell& cell) {
      return make_lookup(matrix, cell, none, {})("matrix." + axis.name + ".cell_from");
    });
    Use own;
    for (const Cell& cell : cells) own.cases.push_back({cell.values, {cell.values[0].second}});
    by_axis_.emplace(plain_name(axis.name), std::move(own));
  }
}

std::vector<Use> Uses::of(const std::string& variable) const {
  if (const auto found = by_variable_.find(variable); found != by_variable_.end()) {
    return found->second;
  }
  const std::string name = plain_name(variable);
  for (const std::string_view prefix : {"", "use_", "with_", "enable_", "cmake_"}) {
    if (!name.starts_with(prefix)) continue;
    if (const auto axis = by_axis_.find(name.substr(prefix.size())); axis != by_axis_.end()) {
      return {axis->second};
    }
  }
  return {};
}

}  // namespace assay::matrix
