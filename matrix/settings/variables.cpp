// SPDX-License-Identifier: Apache-2.0
#include "matrix/settings/variables.h"

#include <algorithm>
#include <utility>

#include "support/text.h"

namespace assay::matrix::make {
namespace {

std::optional<Variable> either(const std::optional<Variable>& a, const std::optional<Variable>& b,
                               const std::string& reason) {
  if (!a && !b) return std::nullopt;
  const Variable& one = a ? *a : *b;
  const Variable& other = b ? *b : *a;
  if (a && b && one.text == other.text && one.unknown == other.unknown &&
      one.is_lazy == other.is_lazy && one.is_fixed == other.is_fixed) {
    return one;
  }
  return Variable{.unknown = reason,
                  .is_fixed = one.is_fixed || other.is_fixed,
                  .line = std::max(one.line, other.line)};
}

}  // namespace

std::optional<Variable> VariableTable::find(const std::string& name) const {
  static const Strings set_by_make = {"CURDIR",    "MAKE",      "MAKECMDGOALS", "MAKEFILE_LIST",
                                      "MAKEFLAGS", "MAKELEVEL", "MAKE_HOST",    "MAKE_VERSION",
                                      "SHELL",     ".FEATURES", ".VARIABLES"};
  if (auto variable = stored(name)) return variable;
  if (contains(set_by_make, name)) return Variable{.unknown = "make's own " + name};
  if (!missed_.empty()) return Variable{.unknown = missed_};
  return std::nullopt;
}

void VariableTable::set(const std::string& name, std::optional<Variable> variable) {
  if (!forks_.empty() && !forks_.back().before.contains(name)) {
    forks_.back().before[name] = stored(name);
  }
  store(name, std::move(variable));
}

void VariableTable::miss(const std::string& what) {
  if (missed_.empty()) missed_ = what;
}

void VariableTable::begin_undecided(std::string reason) {
  forks_.push_back({.reason = std::move(reason)});
}

void VariableTable::begin_other_branch() {
  Fork& fork = forks_.back();
  for (const auto& [name, before] : fork.before) {
    fork.first_branch[name] = stored(name);
    store(name, before);
  }
}

std::size_t VariableTable::end_undecided() {
  Fork fork = std::move(forks_.back());
  forks_.pop_back();
  for (const auto& [name, before] : fork.before) {
    const auto& first = fork.first_branch.try_emplace(name, before).first->second;
    store(name, either(first, stored(name), fork.reason));
  }
  const std::size_t changed = fork.before.size();
  if (!forks_.empty()) forks_.back().before.merge(fork.before);
  return changed;
}

std::optional<Variable> VariableTable::stored(const std::string& name) const {
  const auto found = variables_.find(name);
  return found == variables_.end() ? std::nullopt : std::optional(found->second);
}

void VariableTable::store(const std::string& name, std::optional<Variable> variable) {
  if (variable) {
    variables_[name] = std::move(*variable);
  } else {
    variables_.erase(name);
  }
}

}  // namespace assay::matrix::make
