// SPDX-License-Identifier: Apache-2.0
#include "graph/int8.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "dispatch/invoke.h"
#include "oprt/error.h"
#include "oprt/ops/shape.h"
#include "ops/fully_connected.h"
#include "ops/fused_convolution.h"
#include "ops/pooling.h"
#include "ops/quantize.h"
#include "ops/reshape.h"

namespace oprt::graph {
namespace {

const ops::FusedConvolution* float_convolution(const Program& program, const Node& node) {
  const auto* const op = node.as<ops::FusedConvolution>();
  const bool fits = op != nullptr && program.values[node.inputs[1]].dtype() == DType::float32 &&
                    std::ranges::none_of(program.values_of(node.inputs),
                                         [](const Tensor& x) { return x.shape().elements() == 0; });
  return fits && !program.is_constant(node.inputs[0]) ? op : nullptr;
}

/// Whether it gives the same for integers as for the values that they stand for.
bool passes_integers(const Node& node) {
  const auto* const pooling = node.as<ops::Pooling>();
  return pooling ? pooling->options().kind == PoolingKind::max : node.as<ops::Reshape>() != nullptr;
}

struct Integers {
  Tensor steps{};
  float scale = 1;
};

struct IntegerWeight {
  Tensor steps;
  std::vector<float> scales;  ///< For each filter.
};

IntegerWeight quantize_weight(const Tensor& weight, int limit) {
  const std::vector<float> values = weight.to_vector();
  const auto length = static_cast<std::size_t>(weight.shape().elements() / weight.shape()[0]);
  std::vector<std::int8_t> steps;
  steps.reserve(values.size());
  std::vector<float> scales;
  for (std::size_t first = 0; first < values.size(); first += length) {
    const std::span filter = std::span(values).subspan(first, length);
    float largest = 0;
    for (const float value : filter) {
      if (!std::isfinite(value)) throw Error("quantize: a weight is not finite");
      largest = std::max(largest, std::abs(value));
    }
    // Pretrained networks have dead filters. A far smaller step would underflow with the input's.
    const float scale = std::max(largest / static_cast<float>(limit), 1e-15F);
    scales.push_back(scale);
    for (const float value : filter) {
      steps.push_back(static_cast<std::int8_t>(std::lround(value / scale)));
    }
  }
  return {Tensor::from(weight.shape(), steps), scales};
}

class Quantizer {
 public:
  Quantizer(const Program& program, const std::vector<Span>& spans, int weight_limit)
      : program_(&program),
        spans_(&spans),
        weight_limit_(weight_limit),
        is_wanted_(program.values.size()),
        integers_(program.values.size()) {
    for (const Node& node : std::views::reverse(program.nodes)) {
      const bool multiplies = float_convolution(program, node) != nullptr;
      if (multiplies || (passes_integers(node) && is_wanted_[node.outputs[0]])) {
        is_wanted_[node.inputs[0]] = true;
      }
      if (multiplies && node.inputs.size() > 3 && gives_integers(node)) {
        is_wanted_[node.inputs[3]] = true;
      }
    }
  }

  /// Every value also gets a float32 form, which is dropped unless something reads it.
  void visit(const Node& node, Replay& replay) {
    const ValueId result = node.outputs[0];
    if (const auto* const op = float_convolution(*program_, node)) {
      convolve(*op, node, replay);
    } else if (passes_integers(node) && integers_[node.inputs[0]].steps.defined()) {
      const auto& [steps, scale] = integers_[node.inputs[0]];
      integers_[result] = {invoke_operator(node.op, {steps}).front(), scale};
      if (is_output(result)) {
        replay.repeat(node);
        return;
      }
    } else {
      replay.repeat(node);
    }
    if (const auto& [steps, scale] = integers_[result]; steps.defined()) {
      replay[result] = invoke<ops::Rescale>({steps}, scale, DType::float32);
    }
  }

 private:
  bool is_output(ValueId id) const { return std::ranges::count(program_->outputs, id) > 0; }

  /// With an addend it is cheaper to round the result than to widen the addend.
  bool gives_integers(const Node& convolution) const {
    const ValueId result = convolution.outputs[0];
    const bool has_addend = convolution.inputs.size() > 3;
    if (is_output(result) || (has_addend && program_->is_constant(convolution.inputs[3]))) {
      return false;
    }
    return is_wanted_[result] || has_addend;
  }

  const Integers& integers_of(ValueId id, Replay& replay) {
    if (!integers_[id].steps.defined()) {
      const Span& span = (*spans_)[id];
      integers_[id] = {invoke<ops::Rescale>({replay[id]}, 1 / span.scale(), span.dtype()),
                       span.scale()};
    }
    return integers_[id];
  }

  void convolve(const ops::FusedConvolution& op, const Node& node, Replay& replay) {
    const ValueId result = node.outputs[0];
    const Integers x = integers_of(node.inputs[0], replay);
    IntegerWeight weight = quantize_weight(replay[node.inputs[1]], weight_limit_);
    for (float& scale : weight.scales) scale *= x.scale;
    Tensors inputs{x.steps, weight.steps, replay[node.inputs[2]],
                   Tensor::from({std::ssize(weight.scales)}, weight.scales)};

    ops::Epilogue epilogue = op.epilogue();
    if (!gives_integers(node)) {
      if (epilogue.has_addend) inputs.push_back(replay[node.inputs[3]]);
      replay[result] = invoke<ops::FusedConvolution>(inputs, op.settings(), epilogue);
      return;
    }
    if (epilogue.has_addend) {
      const Integers& addend = integers_of(node.inputs[3], replay);
      inputs.push_back(addend.steps);
      epilogue.addend_scale = addend.scale;
    }
    epilogue.output = (*spans_)[result].dtype();
    epilogue.output_scale = (*spans_)[result].scale();
    integers_[result] = {invoke<ops::FusedConvolution>(inputs, op.settings(), epilogue),
                         epilogue.output_scale};
  }

  const Program* program_;
  const std::vector<Span>* spans_;
  int weight_limit_;
  std::vector<bool> is_wanted_;  ///< For each value, whether something will read it as integers.
  std::vector<Integers> integers_;
};

/// (hidden, features), if the node multiplies rows of float32 by a constant matrix. Else undefined.
Tensor layer_weight(const Program& program, const Node& node) {
  const auto* const product = node.as<ops::Matmul>();
  const Tensor& y = program.values[node.outputs[0]];
  if ((!product && !node.as<ops::FullyConnected>()) || !program.has_constant_parameters(node) ||
      y.dtype() != DType::float32 || y.shape().elements() == 0) {
    return {};
  }
  const Tensor& weight = program.values[node.inputs[1]];
  if (!product) return weight;
  if (product->a().transpose || weight.shape().rank() != 2 || weight.shape() != product->b().shape)
    return {};
  return product->b().transpose ? weight : transpose(weight);
}

}  // namespace

Program products_as_convolutions(const Program& program) {
  return rewrite(program, [&](const Node& node, Replay& replay) {
    const Tensor weight = layer_weight(program, node);
    if (!weight.defined()) {
      replay.repeat(node);
      return;
    }
    const Tensor& y = program.values[node.outputs[0]];
    const Index hidden = weight.shape()[0];
    const Index features = weight.shape()[1];
    const Tensor responses = convolution(
        reshape(replay[node.inputs[0]], {y.shape().elements() / hidden, features, 1, 1}),
        reshape(weight, {hidden, features, 1, 1}),
        node.inputs.size() > 2 ? replay[node.inputs[2]] : Tensor());
    replay[node.outputs[0]] = reshape_like(responses, y);
  });
}

std::vector<bool> values_to_measure(const Program& program) {
  std::vector<bool> wanted(program.values.size());
  for (const Node& node : program.nodes) {
    if (!float_convolution(program, node)) continue;
    wanted[node.inputs[0]] = true;
    wanted[node.outputs[0]] = true;
    if (node.inputs.size() > 3) wanted[node.inputs[3]] = true;
  }
  return wanted;
}

Program to_int8(const Program& program, const std::vector<Span>& spans, int weight_limit) {
  Quantizer quantizer(program, spans, weight_limit);
  return rewrite(program, [&](const Node& node, Replay& replay) { quantizer.visit(node, replay); });
}

}  // namespace oprt::graph
