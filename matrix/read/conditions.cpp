// SPDX-License-Identifier: Apache-2.0
#include <fmt/format.h>

#include "matrix/limits.h"
#include "matrix/named.h"
#include "matrix/read/sections.h"

namespace assay::matrix {
namespace {

using yaml::Node;

constexpr int most_devices = 65536;

Strings read_values(const Node& term, const Axis& axis) {
  if (term.one_or_many().empty()) term.fail_type("a value or a list of values");
  Strings values;
  for (const Node& item : term.one_or_many()) {
    if (!find_named(axis.values, item.text())) {
      item.fail(fmt::format("axis '{}' has no value {}", axis.name, yaml::in_quotes(item.text())),
                did_you_mean(item.text(), names_of(axis.values)));
    }
    values.push_back(item.text());
  }
  return values;
}

Selector::Alternative read_alternative(const Node& node, const Matrix& matrix) {
  if (!node.is_map() || node.children.empty()) {
    node.fail_type("a map from axis to value", "write it as {AXIS: VALUE}");
  }
  Selector::Alternative alternative;
  for (const Node& term : node.children) {
    const Axis* axis = find_named(matrix.axes, term.key);
    if (!axis) {
      term.fail_at_key(fmt::format("unknown axis {} in {}", yaml::in_quotes(term.key),
                                   yaml::in_quotes(node.key)),
                       suggest(term.key, matrix.axes, "axes"));
    }
    alternative[axis->name] = read_values(term, *axis);
  }
  return alternative;
}

std::uint64_t read_memory(const Node& node) {
  const auto bytes = parse_size(node.scalar);
  if (!bytes || *bytes == 0) node.fail_type("a size above zero", "write it as 512MiB or 20GiB");
  return *bytes;
}

Needs read_one_needs(const Node& node, const Scope& scope) {
  yaml::check_keys(
      node, "'needs'",
      {"programs", "headers", "files", "cpus", "memory", "gpus", "label", "when", "unless"});
  Needs needs{.condition = read_condition(node, scope.matrix())};
  if (const Node* value = node.find("programs")) needs.programs = scope.paths(*value);
  if (const Node* value = node.find("headers")) needs.headers = scope.paths(*value);
  if (const Node* value = node.find("files")) needs.files = scope.paths(*value);
  if (const Node* value = node.find("cpus")) needs.cpus = value->integer(1, most_devices);
  if (const Node* value = node.find("memory")) needs.memory = read_memory(*value);
  if (const Node* value = node.find("gpus")) needs.gpus = value->integer(0, most_devices);
  if (const Node* value = node.find("label")) needs.label = scope.path(*value);
  return needs;
}

}  // namespace

Selector read_selector(const Node& node, const Matrix& matrix, Empty empty) {
  const auto entries = node.one_or_many();
  if (entries.empty() && empty == Empty::refused) {
    node.fail(fmt::format("an empty {} matches no cell", yaml::in_quotes(node.key)),
              "leave the key out to match every cell");
  }
  if (entries.size() > limits::entries) {
    node.fail_at_key(
        fmt::format("{} has more than {} entries", yaml::in_quotes(node.key), limits::entries),
        "one entry can list several values, as {cc: [gcc, clang]}");
  }
  Selector selector;
  for (const Node& entry : entries)
    selector.alternatives.push_back(read_alternative(entry, matrix));
  return selector;
}

Condition read_condition(const Node& map, const Matrix& matrix) {
  Condition condition;
  if (const Node* when = map.find("when")) {
    condition.when = read_selector(*when, matrix, Empty::refused);
  }
  if (const Node* unless = map.find("unless")) {
    condition.unless = read_selector(*unless, matrix, Empty::allowed);
  }
  return condition;
}

std::vector<Needs> read_needs(const Node& node, const Scope& scope) {
  std::vector<Needs> needs;
  for (const Node& entry : node.one_or_many()) needs.push_back(read_one_needs(entry, scope));
  return needs;
}

}  // namespace assay::matrix
