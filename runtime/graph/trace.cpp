// SPDX-License-Identifier: Apache-2.0
#include <algorithm>
#include <ranges>
#include <unordered_map>
#include <unordered_set>

#include "core/text.h"
#include "dispatch/recorder.h"
#include "graph/program.h"
#include "oprt/autograd.h"
#include "oprt/error.h"

namespace oprt::graph {
namespace {

struct Step {
  OperatorPtr op;
  Call call;
};

class Tracer final : public Recorder {
 public:
  Tracer() : Recorder(false) {}

  void record(const OperatorPtr& op, const Call& call) override {
    if (call.outputs.front()->is_placeholder) steps_.push_back({op, call});
  }

  /// Those that `results` need, in order.
  std::vector<Step> steps_to(const Tensors& results) const {
    std::unordered_set<TensorDataPtr> needed;
    for (const Tensor& result : results) needed.insert(TensorData::of(result));
    const auto is_needed = [&](const TensorDataPtr& data) { return needed.contains(data); };
    std::vector<Step> kept;
    for (const Step& step : std::views::reverse(steps_)) {
      if (std::ranges::none_of(step.call.outputs, is_needed)) continue;
      needed.insert(step.call.inputs.begin(), step.call.inputs.end());
      kept.push_back(step);
    }
    std::ranges::reverse(kept);
    return kept;
  }

 private:
  std::vector<Step> steps_;
};

/// Gives each tensor its place among the values of a Program.
class Numbering {
 public:
  explicit Numbering(Tensors& values) : values_(&values) {}

  ValueId define(const TensorDataPtr& data) {
    values_->push_back(TensorData::handle(data));
    return ids_[data.get()] = values_->size() - 1;
  }

  ValueId use(const TensorDataPtr& data) {
    if (const auto found = ids_.find(data.get()); found != ids_.end()) return found->second;
    if (!data->is_placeholder) return define(data);
    throw Error(concat("Graph: the function uses a placeholder ", data->shape,
                       " that does not come of its inputs"));
  }

 private:
  Tensors* values_;
  std::unordered_map<const TensorData*, ValueId> ids_;
};

void require_all_defined(const Tensors& tensors, std::string_view what) {
  for (std::size_t i = 0; i < tensors.size(); ++i) {
    if (!tensors[i].defined()) throw Error(concat("Graph: ", what, " ", i + 1, " is not defined"));
  }
}

}  // namespace

Program trace(const TensorFunction& function, const Tensors& examples) {
  require_all_defined(examples, "example");
  Program program;
  Numbering numbering(program.values);
  for (const Tensor& example : examples) {
    const Tensor input = Tensor::placeholder(example.shape(), example.dtype());
    program.inputs.push_back(numbering.define(TensorData::of(input)));
  }

  Tracer tracer;
  const TrainingScope inference(false);
  const Tensors results = function(program.values_of(program.inputs));
  require_all_defined(results, "result");

  for (const auto& [op, call] : tracer.steps_to(results)) {
    Node& node = program.nodes.emplace_back(Node{op, {}, {}, call.caller});
    for (const auto& input : call.inputs) node.inputs.push_back(numbering.use(input));
    for (const auto& output : call.outputs) node.outputs.push_back(numbering.define(output));
  }
  for (const Tensor& result : results) {
    program.outputs.push_back(numbering.use(TensorData::of(result)));
  }
  return program;
}

}  // namespace oprt::graph
