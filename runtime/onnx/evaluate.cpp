// SPDX-License-Identifier: Apache-2.0
#include "onnx/evaluate.h"

#include <unordered_map>

#include "onnx/importer.h"

namespace oprt::onnx {
namespace {

/// One run of one graph. It lets go of each value after its last use, so that memory is reused.
class Evaluation {
 public:
  Evaluation(std::int64_t opset, const Evaluation* outer) : opset_(opset), outer_(outer) {}

  Tensors run(const GraphDescription& graph, const Tensors& inputs) {
    count_uses(graph);
    for (const auto& [name, tensor] : graph.initializers) values_[name] = tensor;
    for (std::size_t i = 0; i < inputs.size(); ++i) values_[graph.inputs[i].name] = inputs[i];
    for (std::size_t i = 0; i < graph.nodes.size(); ++i) {
      const NodeDescription& node = graph.nodes[i];
      try {
        run_node(node);
      } catch (const std::exception&) {
        rethrow_at(node_place(i, node.name, node.type));
      }
    }
    Tensors outputs;
    for (const OnnxValue& output : graph.outputs) outputs.push_back(value(output.name));
    return outputs;
  }

 private:
  /// Only this graph's own nodes count their uses down, so outputs and what subgraphs use stay.
  void count_uses(const GraphDescription& graph) {
    for (const OnnxValue& output : graph.outputs) ++uses_[output.name];
    for (const NodeDescription& node : graph.nodes) {
      for (const std::string& input : node.inputs) ++uses_[input];
      for (const auto& [name, attribute] : node.attributes) {
        if (const auto* const subgraph = std::get_if<Subgraph>(&attribute)) count_uses(**subgraph);
      }
    }
  }

  const Tensor& value(std::string_view name) const {
    if (outer_ != nullptr && !values_.contains(name)) return outer_->value(name);
    return values_.at(name);
  }

  Tensors take_inputs(const NodeDescription& node) {
    Tensors inputs;
    for (const std::string& name : node.inputs) {
      inputs.push_back(name.empty() ? Tensor() : value(name));
      if (--uses_[name] == 0) values_.erase(name);
    }
    return inputs;
  }

  void run_node(const NodeDescription& description) {
    const auto nested = [this](const GraphDescription& graph) {
      return Evaluation(opset_, this).run(graph, {});
    };
    const Node node(description, opset_, take_inputs(description), nested);
    const Tensors outputs = find_importer(description.type)->run(node);
    for (std::size_t i = 0; i < node.output_count(); ++i) {
      if (!node.wants_output(i)) continue;
      const std::string& name = description.outputs[i];
      if (i >= outputs.size()) refuse(concat("output ", i + 1, " (", quote(name), ")"));
      if (uses_.contains(name)) values_[name] = outputs[i];
    }
  }

  std::int64_t opset_;
  const Evaluation* outer_;
  std::unordered_map<std::string_view, Tensor> values_;
  std::unordered_map<std::string_view, std::size_t> uses_;
};

}  // namespace

Tensors evaluate(const ModelDescription& model, const Tensors& inputs) {
  return Evaluation(model.opset, nullptr).run(model.graph, inputs);
}

}  // namespace oprt::onnx
