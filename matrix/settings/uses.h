// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <map>
#include <string>
#include <vector>

#include "matrix/project.h"

namespace assay::matrix {

/// One place where a project file gives a variable a value.
struct Use {
  struct Case {
    AxisValues where;  ///< Names the same axes in every case, and none if the value is fixed.
    Strings values;    ///< Empty if the variable is not set there.
  };
  std::vector<Case> cases;  ///< Never empty.
  Condition condition;      ///< Of its build or suite.

  bool is_fixed() const { return cases.front().where.empty(); }
};

/// How a project's variables depend on its axes.
class Uses {
 public:
  /// Looks at `define`, `env`, a build's arguments, and at the values' `cell_from` fields.
  explicit Uses(const Project& project);

  /// If the file does not name the variable, an axis may: `cuda` for CUDA, USE_CUDA and the like.
  std::vector<Use> of(const std::string& variable) const;

 private:
  std::map<std::string, std::vector<Use>> by_variable_;
  std::map<std::string, Use> by_axis_;
};

}  // namespace assay::matrix
