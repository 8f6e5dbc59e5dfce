// SPDX-License-Identifier: Apache-2.0
#include "oprt/nn/layers.h"

#include <cmath>

#include "core/text.h"
#include "oprt/error.h"
#include "oprt/ops/index.h"
#include "oprt/ops/product.h"
#include "oprt/ops/shape.h"
#include "ops/checks.h"
#include "ops/rnn_geometry.h"

namespace oprt::nn {
namespace {

void require_sizes(std::string_view layer,
                   std::initializer_list<std::pair<std::string_view, Index>> sizes) {
  for (const auto& [name, size] : sizes) ops::require_at_least(concat(layer, ": ", name), size, 1);
}

void require_divisible(std::string_view layer, Index channels, Index groups) {
  if (channels % groups == 0) return;
  throw Error(concat(layer, ": ", channels, " channels do not divide into ", groups, " groups"));
}

Shape filter_shape(std::string_view layer, Index first, Index second, const PerAxis& window,
                   Index groups) {
  if (window.empty() || window.size() > 3) {
    throw Error(concat(layer, ": the window ", window, " must have 1 to 3 axes"));
  }
  require_sizes(layer, {{"groups", groups}});
  require_divisible(layer, first, groups);
  require_divisible(layer, second, groups);
  std::vector lengths{first, second / groups};
  for (const Index length : window) {
    require_sizes(layer, {{"a length of the window", length}});
    lengths.push_back(length);
  }
  return Shape(lengths);
}

Tensor draw(Random& random, const Shape& shape, Index fan_in) {
  const float bound = 1 / std::sqrt(static_cast<float>(fan_in));
  return random.uniform(shape, -bound, bound);
}

Index fan_in(const Shape& weight) {
  return weight.elements() / weight[0];
}

Tensor per_channel(std::string_view layer, Index channels, float value) {
  require_sizes(layer, {{"channels", channels}});
  return Tensor::full({channels}, value);
}

}  // namespace

Convolution::Convolution(Random& random, Index inputs, Index outputs, const PerAxis& window,
                         ConvolutionOptions options, Bias bias)
    : options_(std::move(options)) {
  require_sizes("Convolution", {{"inputs", inputs}, {"outputs", outputs}});
  const Shape shape = filter_shape("Convolution", outputs, inputs, window, options_.groups);
  weight_ = add_trainable("weight", draw(random, shape, fan_in(shape)));
  if (bias == Bias::with) bias_ = add_trainable("bias", draw(random, {outputs}, fan_in(shape)));
}

Tensor Convolution::operator()(const Tensor& x) const {
  return convolution(x, weight_, bias_, options_);
}

TransposedConvolution::TransposedConvolution(Random& random, Index inputs, Index outputs,
                                             const PerAxis& window,
                                             TransposedConvolutionOptions options, Bias bias)
    : options_(std::move(options)) {
  require_sizes("TransposedConvolution", {{"inputs", inputs}, {"outputs", outputs}});
  const Shape shape =
      filter_shape("TransposedConvolution", inputs, outputs, window, options_.groups);
  weight_ = add_trainable("weight", draw(random, shape, fan_in(shape)));
  if (bias == Bias::with) bias_ = add_trainable("bias", draw(random, {outputs}, fan_in(shape)));
}

Tensor TransposedConvolution::operator()(const Tensor& x) const {
  return transposed_convolution(x, weight_, bias_, options_);
}

Dense::Dense(Random& random, Index inputs, Index outputs, Bias bias) {
  require_sizes("Dense", {{"inputs", inputs}, {"outputs", outputs}});
  weight_ = add_trainable("weight", draw(random, {outputs, inputs}, inputs));
  if (bias == Bias::with) bias_ = add_trainable("bias", draw(random, {outputs}, inputs));
}

Tensor Dense::operator()(const Tensor& x) const {
  const bool is_matrix = x.defined() && x.shape().rank() == 2;
  return fully_connected(x, weight_, bias_, {.flatten = is_matrix});
}

BatchNorm::BatchNorm(Index channels, float epsilon, float momentum)
    : options_{.epsilon = epsilon, .fix_gamma = false, .momentum = momentum},
      weight_(add_trainable("weight", per_channel("BatchNorm", channels, 1))),
      bias_(add_trainable("bias", Tensor::full({channels}, 0))),
      mean_(add_statistic("running_mean", Tensor::full({channels}, 0))),
      variance_(add_statistic("running_var", Tensor::full({channels}, 1))) {}

Tensor BatchNorm::operator()(const Tensor& x) const {
  return batch_norm(x, weight_, bias_, mean_, variance_, options_);
}

LayerNorm::LayerNorm(Index features, float epsilon)
    : epsilon_(epsilon),
      weight_(add_trainable("weight", per_channel("LayerNorm", features, 1))),
      bias_(add_trainable("bias", Tensor::full({features}, 0))) {}

Tensor LayerNorm::operator()(const Tensor& x) const {
  return layer_norm(x, weight_, bias_, {.epsilon = epsilon_});
}

InstanceNorm::InstanceNorm(Index channels, float epsilon)
    : epsilon_(epsilon),
      weight_(add_trainable("weight", per_channel("InstanceNorm", channels, 1))),
      bias_(add_trainable("bias", Tensor::full({channels}, 0))) {}

Tensor InstanceNorm::operator()(const Tensor& x) const {
  return instance_norm(x, weight_, bias_, {.epsilon = epsilon_});
}

GroupNorm::GroupNorm(Index groups, Index channels, float epsilon)
    : options_{.groups = groups, .epsilon = epsilon},
      weight_(add_trainable("weight", per_channel("GroupNorm", channels, 1))),
      bias_(add_trainable("bias", Tensor::full({channels}, 0))) {
  require_sizes("GroupNorm", {{"groups", groups}});
  require_divisible("GroupNorm", channels, groups);
}

Tensor GroupNorm::operator()(const Tensor& x) const {
  return group_norm(x, weight_, bias_, options_);
}

Embedding::Embedding(Random& random, Index words, Index features) {
  require_sizes("Embedding", {{"words", words}, {"features", features}});
  weight_ = add_trainable("weight", random.normal({words, features}));
}

Tensor Embedding::operator()(const Tensor& indices) const {
  return embedding(indices, weight_);
}

Recurrent::Recurrent(Random& random, Index inputs, const RnnOptions& options) : options_(options) {
  const Index hidden = options.hidden;
  require_sizes("Recurrent", {{"inputs", inputs}, {"hidden", hidden}, {"layers", options.layers}});
  rnn_parameter_count(inputs, options);  // Refuses sizes that overflow.
  const Index rows = ops::RnnGeometry::of({1, 1, inputs}, options).rows();
  const Index directions = options.bidirectional ? 2 : 1;
  std::vector<Tensor> biases;
  for (Index i = 0; i < options.layers * directions; ++i) {
    const Index layer = i / directions;
    const auto part = [&](std::string_view name, const Shape& shape) {
      return add_trainable(concat(name, "_l", layer, i % directions == 1 ? "_reverse" : ""),
                           draw(random, shape, hidden));
    };
    parts_.push_back(part("weight_ih", {rows, layer == 0 ? inputs : directions * hidden}));
    parts_.push_back(part("weight_hh", {rows, hidden}));
    biases.push_back(part("bias_ih", {rows}));
    biases.push_back(part("bias_hh", {rows}));
  }
  parts_.insert(parts_.end(), biases.begin(), biases.end());
}

RnnResult Recurrent::run(const Tensor& x, const Tensor& state, const Tensor& cell) const {
  std::vector<Tensor> vectors;
  vectors.reserve(parts_.size());
  for (const Tensor& part : parts_) vectors.push_back(reshape(part, {-1}));
  return rnn(x, concatenate(vectors, 0), state, cell, options_);
}

Dropout::Dropout(Random& random, DropoutOptions options)
    : random_(std::make_shared<Random>(random.bits())), options_(std::move(options)) {}

Tensor Dropout::operator()(const Tensor& x) const {
  return dropout(x, *random_, options_);
}

Tensor Pooling::operator()(const Tensor& x) const {
  return pooling(x, options);
}

Tensor Flatten::operator()(const Tensor& x) const {
  return flatten(x);
}

}  // namespace oprt::nn
