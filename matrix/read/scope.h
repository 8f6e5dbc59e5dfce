// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "matrix/project.h"
#include "matrix/yaml/node.h"

namespace assay::matrix {

/// The names that references may use at some place in the file, and the readers that check them.
/// `matrix.*`, `env.*` and `source.dir` are always available. Readers throw UserError.
class Scope {
 public:
  using Names = std::set<std::string>;

  /// Each name that is read through this scope or one made from it goes into `used`.
  Scope(const Matrix& matrix, Names& used);

  const Matrix& matrix() const { return *matrix_; }
  /// A scope in which these names are available too.
  Scope with(const Strings& names) const;
  /// A scope that notes names in `used` instead.
  Scope noting_in(Names& used) const;
  /// A scope whose messages say that a name is not available "in `owner`".
  Scope owned_by(std::string owner) const;
  void note(const Names& names) const;

  Template text(const yaml::Node& node) const;
  /// As `text`, but never empty.
  Template path(const yaml::Node& node) const;
  /// One path, or a list of them.
  std::vector<Template> paths(const yaml::Node& node) const;
  /// A text to split, or a list of words.
  std::vector<Template> words(const yaml::Node& node) const;
  /// As `words`, but they must start with a program.
  std::vector<Template> program(const yaml::Node& node) const;
  /// From the `run` or `shell` key of a map. Empty if it has neither.
  CommandTemplate command(const yaml::Node& map) const;
  /// A map of environment variables, without those that `overrides` has.
  Variables environment(const yaml::Node& node, Variables overrides = {}) const;

 private:
  void check(const yaml::Node& node, const std::string& name) const;
  void check_matrix(const yaml::Node& node, const std::string& name) const;

  const Matrix* matrix_;
  Names* used_;
  Strings available_ = {"source.dir"};
  std::string owner_;
};

/// The references in a node's text, unchecked.
Template read_template(const yaml::Node& node);

}  // namespace assay::matrix
