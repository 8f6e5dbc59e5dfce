// SPDX-License-Identifier: Apache-2.0
#include "matrix/read/scope.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "matrix/named.h"
#include "matrix/read/names.h"
#include "matrix/words.h"

namespace assay::matrix {
namespace {

using yaml::Node;

/// The names that only some places have, and which places those are.
constexpr std::array<std::pair<std::string_view, std::string_view>, 6> restricted = {{
    {"build.dir", "a suite that has a build, and in a build's define, args, env, run and shell"},
    {"test.name", "run, shell, wrap, env and cwd of a suite of kind command"},
    {"test.seed", "run, shell, wrap, env and cwd of a suite of kind command"},
    {"test.path", "run, shell, wrap, env and cwd of a suite that has 'each'"},
    {"test.tmp", "run, shell, wrap, env and cwd of a suite"},
    {"seed", "a seed's arg"},
}};

[[noreturn]] void fail_in_text(const Node& node, const TextError& error) {
  node.fail_at(error.culprit(), error.problem().cause, error.problem().hint);
}

}  // namespace

Template read_template(const Node& node) {
  try {
    Template result = parse_template(node.text());
    result.place = node.place();
    return result;
  } catch (const TextError& error) {
    fail_in_text(node, error);
  }
}

Scope::Scope(const Matrix& matrix, Names& used) : matrix_(&matrix), used_(&used) {}

Scope Scope::with(const Strings& names) const {
  Scope scope = *this;
  scope.available_.insert(scope.available_.end(), names.begin(), names.end());
  return scope;
}

Scope Scope::noting_in(Names& used) const {
  Scope scope = *this;
  scope.used_ = &used;
  return scope;
}

Scope Scope::owned_by(std::string owner) const {
  Scope scope = *this;
  scope.owner_ = std::move(owner);
  return scope;
}

void Scope::note(const Names& names) const {
  used_->insert(names.begin(), names.end());
}

void Scope::check(const Node& node, const std::string& name) const {
  if (contains(available_, name)) return;
  if (name.starts_with("env.") && is_variable_name(name.substr(4))) return;
  if (name.starts_with("matrix.")) {
    check_matrix(node, name);
    return;
  }
  for (const auto& [known, where] : restricted) {
    if (name != known) continue;
    node.fail_at(name,
                 fmt::format("'{}' is not available in {}{}", name, yaml::in_quotes(node.key),
                             owner_.empty() ? "" : " of " + owner_),
                 fmt::format("it has a value only in {}", where));
  }
  Strings choices = available_;
  for (const Axis& axis : matrix_->axes) choices.push_back("matrix." + axis.name);
  choices.emplace_back("env.NAME");
  node.fail_at(name, fmt::format("unknown reference {}", yaml::in_quotes(name)),
               find_named(matrix_->axes, name) ? fmt::format("did you mean 'matrix.{}'?", name)
                                               : did_you_mean(name, choices));
}

void Scope::check_matrix(const Node& node, const std::string& name) const {
  const std::string path = name.substr(name.find('.') + 1);
  const auto dot = path.find('.');
  const std::string axis_name = path.substr(0, dot);
  const Axis* axis = find_named(matrix_->axes, axis_name);
  if (!axis) {
    node.fail_at(name, fmt::format("unknown axis {}", yaml::in_quotes(axis_name)),
                 suggest(axis_name, matrix_->axes, "axes"));
  }
  if (dot == std::string::npos) return;
  const std::string field = path.substr(dot + 1);
  for (const AxisValue& value : axis->values) {
    if (value.fields.contains(field)) continue;
    Strings fields;
    for (const auto& entry : value.fields) fields.push_back(entry.first);
    node.fail_at(name,
                 fmt::format("value '{}' of axis '{}' has no field {}", value.name, axis->name,
                             yaml::in_quotes(field)),
                 fields.empty() ? "every value of the axis needs it: VALUE: {FIELD: TEXT}"
                                : did_you_mean(field, fields));
  }
}

Template Scope::text(const Node& node) const {
  Template result = read_template(node);
  for (const std::string& name : result.references()) {
    check(node, name);
    used_->insert(name);
  }
  return result;
}

Template Scope::path(const Node& node) const {
  if (trim(node.text()).empty()) node.fail_type("a name or a path");
  return text(node);
}

std::vector<Template> Scope::paths(const Node& node) const {
  std::vector<Template> result;
  for (const Node& item : node.one_or_many()) result.push_back(path(item));
  return result;
}

std::vector<Template> Scope::words(const Node& node) const {
  if (node.is_list()) {
    std::vector<Template> result;
    result.reserve(node.children.size());
    for (const Node& item : node.children) result.push_back(text(item));
    return result;
  }
  try {
    return split_words(text(node));
  } catch (const TextError& error) {
    fail_in_text(node, error);
  }
}

std::vector<Template> Scope::program(const Node& node) const {
  std::vector<Template> result = words(node);
  const std::string first = result.empty() ? "" : marked_text(result.front());
  if (first.empty())
    node.fail(fmt::format("{} names no program", yaml::in_quotes(node.key)),
              "start it with the program to run");
  const auto equals = first.find('=');
  if (equals != std::string::npos && is_variable_name(first.substr(0, equals))) {
    const std::string assignment = first.substr(0, equals + 1);
    node.fail_at(
        assignment,
        fmt::format("{} is shell syntax, but no shell runs this", yaml::in_quotes(assignment)),
        "set the variable under 'env', or use 'shell:' in place of 'run:'");
  }
  return result;
}

CommandTemplate Scope::command(const Node& map) const {
  const Node* run = map.find("run");
  const Node* shell = map.find("shell");
  if (run && shell) shell->fail_at_key("'run' and 'shell' are both given", "keep one of them");
  if (run) return {.words = program(*run)};
  if (!shell) return {};
  if (trim(shell->text()).empty()) shell->fail_type("a script");
  return {.words = {text(*shell)}, .shell = true};
}

Variables Scope::environment(const Node& node, Variables overrides) const {
  for (const Node& entry : node.entries()) {
    if (!is_variable_name(entry.key)) {
      entry.fail_at_key(fmt::format("{} is not a variable's name", yaml::in_quotes(entry.key)),
                        "write 'NAME: VALUE', with letters, digits and '_' in the name");
    }
    if (!overrides.contains(entry.key)) overrides.emplace(entry.key, text(entry));
  }
  return overrides;
}

}  // namespace assay::matrix
