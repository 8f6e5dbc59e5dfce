// SPDX-License-Identifier: Apache-2.0
#include "oprt/graph.h"

#include <algorithm>

#include "graph/calibrate.h"
#include "graph/executable.h"
#include "graph/fuse.h"
#include "graph/int8.h"
#include "oprt/error.h"

namespace oprt {
namespace {

graph::Program prepare(const Graph::Function& function, const Tensors& examples,
                       const GraphOptions& options) {
  graph::Program program = graph::trace(function, examples);
  if (program.outputs.empty()) throw Error("Graph: the function gave no result");
  if (options.fuse) program = graph::fuse(program);
  for (Tensor& value : program.values) {
    if (!value.is_placeholder()) {
      value = Tensor::from_bytes(value.shape(), value.dtype(), value.to_bytes());
    }
  }
  return program;
}

}  // namespace

Graph::Graph(std::shared_ptr<const Executable> executable) : executable_(std::move(executable)) {}

Graph::Graph(const Function& function, const Tensors& examples, const GraphOptions& options)
    : Graph(std::make_shared<Executable>(prepare(function, examples, options))) {}

Graph::Graph(const std::function<Tensor(const Tensor&)>& function, const Tensor& example,
             const GraphOptions& options)
    : Graph(Function([&](const Tensors& x) { return Tensors{function(x.front())}; }),
            Tensors{example}, options) {}

Tensors Graph::run(const Tensors& inputs) const {
  return executable_->run(inputs);
}

Tensor Graph::operator()(const Tensor& input) const {
  if (executable_->program().outputs.size() != 1) {
    throw Error("Graph: it has several outputs, so call run()");
  }
  return run({input}).front();
}

void Graph::run_into(const Tensors& inputs, const Tensors& outputs) const {
  executable_->run_into(inputs, outputs);
}

Graph Graph::quantize(const std::vector<Tensors>& batches, const QuantizeOptions& options) const {
  const auto exact = std::make_shared<Executable>(
      graph::fuse(graph::products_as_convolutions(executable_->program())));
  const graph::Program& program = exact->program();
  const std::vector<bool> wanted = graph::values_to_measure(program);
  if (std::ranges::count(wanted, true) == 0) {
    throw Error("quantize: the graph has no float32 convolution or product with constant weights");
  }
  const std::vector<graph::Span> spans =
      graph::calibrate(*exact, wanted, batches, options.calibration);
  return Graph(std::make_shared<Executable>(
      graph::to_int8(program, spans, current_dispatch().kernels->int8_weight_limit)));
}

std::vector<std::string> Graph::operators() const {
  std::vector<std::string> lines;
  for (const graph::Node& node : executable_->program().nodes) {
    std::string& line = lines.emplace_back(node.op->name());
    if (const std::string attributes = node.op->attributes(); !attributes.empty()) {
      line.append(" ").append(attributes);
    }
  }
  return lines;
}

}  // namespace oprt
