// SPDX-License-Identifier: Apache-2.0
#include "graph/fuse.h"

#include <algorithm>
#include <map>
#include <optional>

#include "dispatch/invoke.h"
#include "oprt/ops/arithmetic.h"
#include "oprt/ops/shape.h"
#include "ops/batch_norm.h"
#include "ops/binary.h"
#include "ops/checks.h"
#include "ops/fused_convolution.h"
#include "ops/unary.h"

namespace oprt::graph {
namespace {

using UnaryKind = ops::UnaryFunction::Kind;

/// Those that oneDNN applies at the end of a convolution.
constexpr std::array activations = {UnaryKind::relu, UnaryKind::leaky_relu, UnaryKind::clip,
                                    UnaryKind::elu,  UnaryKind::sigmoid,    UnaryKind::tanh,
                                    UnaryKind::gelu, UnaryKind::silu,       UnaryKind::hard_swish};

/// A convolution, and what has been joined to it so far.
struct Chain {
  ops::ConvolutionAttributes settings;
  Tensor x;
  Tensor weight;
  Tensor bias;
  Tensor addend{};
  ops::UnaryFunction activation{};

  /// `factors` has one for each filter.
  void scale(const Tensor& factors) {
    std::vector<Index> lengths(weight.shape().rank(), 1);
    lengths[0] = weight.shape()[0];
    weight = weight * reshape(factors, lengths);
    bias = bias * factors;
  }

  Tensor result() const {
    return invoke<ops::FusedConvolution>(
        with_optional({x, weight, bias}, addend), settings,
        ops::Epilogue{.has_addend = addend.defined(), .activation = activation});
  }
};

/// A value for each channel of `y`, if `other` is a constant that varies along no other axis.
Tensor per_channel(const Tensor& other, const Shape& y) {
  const Shape& shape = other.shape();
  if (other.is_placeholder() || shape.rank() > y.rank()) return {};
  const bool has_channels = shape.rank() + 1 >= y.rank();
  const Index channels = has_channels ? shape[shape.rank() + 1 - y.rank()] : 1;
  if (shape.elements() != channels || (channels != 1 && channels != y[1])) return {};
  return broadcast_to(reshape(other, {channels}), {y[1]});
}

class Fusion {
 public:
  explicit Fusion(const Program& program) : program_(&program), uses_(program.count_uses()) {}

  /// A chain gives a result at each of its links. Those before the last are then of no use.
  void visit(const Node& node, Replay& replay) {
    std::optional<Chain> chain = start(node, replay);
    for (std::size_t i = 0; !chain && i < node.inputs.size(); ++i) {
      const auto found = chains_.find(node.inputs[i]);
      if (found == chains_.end()) continue;
      if (Chain longer = found->second; join(longer, node, i, replay)) chain = std::move(longer);
    }
    if (!chain) {
      replay.repeat(node);
      return;
    }
    const ValueId result = node.outputs.front();
    replay[result] = chain->result();
    if (uses_[result] == 1 && chain->activation.kind == UnaryKind::identity) {
      chains_.emplace(result, *chain);
    }
  }

 private:
  std::optional<Chain> start(const Node& node, Replay& replay) const {
    const auto* const op = node.as<ops::Convolution>();
    if (!op || !program_->has_constant_parameters(node)) return std::nullopt;
    const Tensor& weight = replay[node.inputs[1]];
    if (weight.dtype() != DType::float32) return std::nullopt;
    return Chain{
        op->settings(), replay[node.inputs[0]], weight,
        node.inputs.size() > 2 ? replay[node.inputs[2]] : Tensor::full({weight.shape()[0]}, 0)};
  }

  /// The result of `chain` is input `position` of `node`.
  bool join(Chain& chain, const Node& node, std::size_t position, Replay& replay) const {
    if (const auto* const unary = node.as<ops::Unary>()) {
      chain.activation = unary->function();
      return std::ranges::count(activations, chain.activation.kind) > 0;
    }
    if (chain.addend.defined()) return false;
    const Shape& y = replay[node.inputs[position]].shape();
    if (const auto* const binary = node.as<ops::Binary>()) {
      return join_binary(chain, *binary, replay[node.inputs[1 - position]], y);
    }
    const auto* const norm = node.as<ops::BatchNorm>();
    if (!norm || !program_->has_constant_parameters(node) ||
        ops::resolve_axis(y, norm->options().axis) != 1) {
      return false;
    }
    const Tensors p = program_->values_of(node.inputs);
    chain.bias = chain.bias - p[3];
    chain.scale(p[1] / sqrt(p[4] + norm->epsilon()));
    chain.bias = chain.bias + p[2];
    return true;
  }

  static bool join_binary(Chain& chain, const ops::Binary& op, const Tensor& other,
                          const Shape& y) {
    const bool adds = op.kind() == ops::Binary::Kind::add;
    if (!adds && op.kind() != ops::Binary::Kind::multiply) return false;
    if (const Tensor values = per_channel(other, y); values.defined()) {
      if (adds) {
        chain.bias = chain.bias + values;
      } else {
        chain.scale(values);
      }
      return true;
    }
    chain.addend = other;
    return adds && other.shape() == y;
  }

  const Program* program_;
  std::vector<int> uses_;
  std::map<ValueId, Chain> chains_;  ///< By their results, those that can grow.
};

}  // namespace

Program fuse(const Program& program) {
  Fusion fusion(program);
  return rewrite(program, [&](const Node& node, Replay& replay) { fusion.visit(node, replay); });
}

}  // namespace oprt::graph
