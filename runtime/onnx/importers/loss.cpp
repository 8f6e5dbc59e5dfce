// SPDX-License-Identifier: Apache-2.0
#include "oprt/ops/loss.h"

#include "onnx/importer.h"
#include "oprt/ops/activation.h"

namespace oprt::onnx {
namespace {

Tensor loss_of(const Node& node, const Tensor& log_probabilities) {
  ClassLossOptions options{
      .reduction = node.choice<Reduction>(
          "reduction",
          {{"mean", Reduction::mean}, {"sum", Reduction::sum}, {"none", Reduction::none}}),
      .class_weights = node.optional_input(2)};
  if (node.has("ignore_index")) options.ignore_label = node.integer("ignore_index");
  return negative_log_likelihood(log_probabilities, node.input(1), options);
}

Tensors likelihood(const Node& node) {
  return {loss_of(node, node.input(0))};
}

Tensors softmax_likelihood(const Node& node) {
  const Tensor log_probabilities = log_softmax(node.input(0), {.axis = 1});
  return {loss_of(node, log_probabilities), log_probabilities};
}

constexpr auto table = std::to_array<Importer>({
    {"NegativeLogLikelihoodLoss", likelihood, 3, "ignore_index reduction"},
    {"SoftmaxCrossEntropyLoss", softmax_likelihood, 3, "ignore_index reduction"},
});

}  // namespace

Importers loss_importers() {
  return table;
}

}  // namespace oprt::onnx
