// SPDX-License-Identifier: Apache-2.0
#include "onnx/validate.h"

#include <set>

#include "onnx/importer.h"

namespace oprt::onnx {
namespace {

/// The names that a graph has defined so far.
struct Defined {
  const Defined* outer;
  std::set<std::string_view> names{};

  bool sees(std::string_view name) const {
    return names.contains(name) || (outer != nullptr && outer->sees(name));
  }

  void add(std::string_view name) {
    if (!names.insert(name).second) throw Error(concat("value ", quote(name), " is defined twice"));
  }
};

void validate_graph(const GraphDescription& graph, std::int64_t opset, const Defined* outer);

void validate_node(const NodeDescription& node, std::int64_t opset, Defined& defined) {
  const Importer* const importer = find_importer(node.type);
  if (!importer) refuse(concat("operator ", quote(node.type)));
  if (opset < 1) throw Error("the model does not import the standard opset");
  for (const auto& [name, value] : node.attributes) {
    if (!importer->knows(name)) refuse(concat("attribute ", quote(name)));
    if (const auto* const graph = std::get_if<Subgraph>(&value)) {
      at_place(name, [&] { validate_graph(**graph, opset, &defined); });
    }
  }
  for (std::size_t i = 0; i < node.inputs.size(); ++i) {
    const std::string& name = node.inputs[i];
    if (name.empty()) continue;
    if (i >= importer->most_inputs) refuse(concat("input ", i + 1, " (", quote(name), ")"));
    if (!defined.sees(name))
      throw Error(concat("input ", quote(name), " is not defined before it"));
  }
  if (node.outputs.empty()) throw Error("has no output");
  for (const std::string& name : node.outputs) {
    if (!name.empty()) defined.add(name);
  }
}

void validate_graph(const GraphDescription& graph, std::int64_t opset, const Defined* outer) {
  Defined defined{outer};
  for (const auto& [name, tensor] : graph.initializers) defined.add(name);
  for (const OnnxValue& input : graph.inputs) defined.add(input.name);
  for (std::size_t i = 0; i < graph.nodes.size(); ++i) {
    const NodeDescription& node = graph.nodes[i];
    at_place(node_place(i, node.name, node.type), [&] { validate_node(node, opset, defined); });
  }
  if (graph.outputs.empty()) throw Error("the graph has no output");
  for (const OnnxValue& output : graph.outputs) {
    if (!defined.sees(output.name))
      throw Error(concat("nothing gives output ", quote(output.name)));
  }
}

}  // namespace

void validate(const ModelDescription& model) {
  if (model.opset > newest_opset) {
    refuse(concat("opset ", model.opset, " (the newest known is ", newest_opset, ")"));
  }
  validate_graph(model.graph, model.opset, nullptr);
}

}  // namespace oprt::onnx
