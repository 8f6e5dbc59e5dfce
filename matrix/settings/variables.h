// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace assay::matrix::make {

struct Variable {
  std::string text;
  std::string unknown;  ///< What it depends on, if nothing is known of it: not even that it is set.
  bool is_lazy = true;  ///< Expanded where it is used, as after `=`.
  bool is_fixed = false;  ///< Set, or perhaps set, with `override`.
  int line = 0;
};

/// A makefile's variables. Where a condition cannot be decided both branches are read, and only
/// what they agree on stays known.
class VariableTable {
 public:
  const std::map<std::string, Variable>& all() const { return variables_; }
  /// Nothing if it is known not to be set.
  std::optional<Variable> find(const std::string& name) const;
  void set(const std::string& name, std::optional<Variable> variable);

  /// Text that was not read may have set any variable that has no value so far.
  void miss(const std::string& what);

  void begin_undecided(std::string reason);
  /// Goes back to the state at `begin_undecided`. Must be called once before `end_undecided`.
  void begin_other_branch();
  /// Gives the number of variables that the branches changed.
  std::size_t end_undecided();

 private:
  using States = std::map<std::string, std::optional<Variable>>;
  struct Fork {
    std::string reason;
    States before;        ///< Of the variables that either branch changed.
    States first_branch;  ///< What that left of those which it changed.
  };

  std::optional<Variable> stored(const std::string& name) const;
  void store(const std::string& name, std::optional<Variable> variable);

  std::map<std::string, Variable> variables_;
  std::vector<Fork> forks_;
  std::string missed_;
};

}  // namespace assay::matrix::make
