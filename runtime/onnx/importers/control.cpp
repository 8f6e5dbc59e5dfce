// SPDX-License-Identifier: Apache-2.0
#include "onnx/importer.h"

namespace oprt::onnx {
namespace {

Tensors identity(const Node& node) {
  return {node.input(0)};
}

Tensors branch(const Node& node) {
  Tensors outputs = node.evaluate(node.input(0).item() != 0 ? "then_branch" : "else_branch");
  if (outputs.size() != node.output_count()) {
    throw Error(
        concat("has ", node.output_count(), " outputs, but its branch gives ", outputs.size()));
  }
  return outputs;
}

constexpr auto table = std::to_array<Importer>({
    {"Identity", identity},
    {"If", branch, 1, "else_branch then_branch"},
});

}  // namespace

Importers control_importers() {
  return table;
}

}  // namespace oprt::onnx
