// SPDX-License-Identifier: Apache-2.0
#include "graph/program.h"

#include <algorithm>
#include <optional>

#include "dispatch/invoke.h"

namespace oprt::graph {
namespace {

Tensors pick(const Tensors& values, const std::vector<ValueId>& ids) {
  Tensors picked;
  picked.reserve(ids.size());
  for (const ValueId id : ids) picked.push_back(values[id]);
  return picked;
}

}  // namespace

bool Program::has_constant_parameters(const Node& node) const {
  return std::all_of(node.inputs.begin() + 1, node.inputs.end(),
                     [this](ValueId id) { return is_constant(id); });
}

std::vector<int> Program::count_uses() const {
  std::vector<int> uses(values.size());
  for (const Node& node : nodes) {
    for (const ValueId id : node.inputs) ++uses[id];
  }
  for (const ValueId id : outputs) ++uses[id];
  return uses;
}

Tensors Program::values_of(const std::vector<ValueId>& ids) const {
  return pick(values, ids);
}

Replay::Replay(const Program& program, const Tensors& inputs)
    : program_(&program), values_(program.values) {
  for (std::size_t i = 0; i < inputs.size(); ++i) values_[program.inputs[i]] = inputs[i];
}

void Replay::repeat(const Node& node) {
  std::optional<CallerScope> caller;
  if (!node.caller.empty()) caller.emplace(node.caller);
  const Tensors results = invoke_operator(node.op, pick(values_, node.inputs));
  for (std::size_t i = 0; i < results.size(); ++i) values_[node.outputs[i]] = results[i];
}

Tensors Replay::outputs() const {
  return pick(values_, program_->outputs);
}

Program rewrite(const Program& program, const std::function<void(const Node&, Replay&)>& visit) {
  const auto function = [&](const Tensors& inputs) {
    Replay replay(program, inputs);
    for (const Node& node : program.nodes) visit(node, replay);
    return replay.outputs();
  };
  return trace(function, program.values_of(program.inputs));
}

}  // namespace oprt::graph
