// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "backends/handle.h"
#include "backends/onednn/api.h"
#include "oprt/ops/rnn.h"

// All that differs between oneDNN 2.6 and 3.x is behind this header.

namespace oprt::onednn {

Desc describe(const Shape& shape, DType dtype, dnnl_format_tag_t tag);
Desc describe_strided(const Shape& shape, std::span<const Index> strides);  ///< Of float32.
Desc copy_of(RawDesc desc);
Shape shape_of(const Desc& desc);

/// The implementation that oneDNN chose for a primitive. Null if it has none.
using Choice = Handle<dnnl_primitive_desc_t, dnnl_primitive_desc_destroy>;

struct Eltwise {
  dnnl_alg_kind_t algorithm;
  float alpha = 0;
  float beta = 0;
};

Eltwise soft_relu();
Eltwise hard_swish();
std::optional<Eltwise> hard_sigmoid(float alpha, float beta);

/// Whether a primitive is made for the values of its scales, and multiplies the bias by them too.
/// Otherwise it is given them when it runs.
bool scales_are_built_in();

/// The role in which a primitive is given the scales of its argument `role`. 0 if built in.
int scales_role(int role);

/// What a convolution does with its sums, in this order.
struct PostOps {
  std::span<const float> scales{};  ///< One for each filter, or none.
  bool grouped = false;
  std::optional<float> sum{};  ///< Adds this multiple of what the destination held.
  DType sum_type = DType::float32;
  std::vector<Eltwise> functions{};
};

/// For each spatial axis.
struct Steps {
  std::vector<Index> stride;
  std::vector<Index> window;
  std::vector<Index> gaps;  ///< The dilation less one.
  std::vector<Index> before;
  std::vector<Index> after;
};

struct WeightedDescs {
  Desc source;
  Desc weights;
  Desc bias;
  Desc destination;
};

struct RnnDescs {
  Desc source;
  Desc state;  ///< And an LSTM's cell.
  Desc input_weights;
  Desc hidden_weights;
  Desc bias;
  Desc destination;
};

/// A backward pass needs its forward pass to have been chosen for training.
enum class Pass { inference, training, backward };

// A gradient is laid out like the array that it belongs to.

Choice choose_reorder(const Desc& from, const Desc& to, float factor);
Choice choose_concat(std::span<const Desc> sources, const Desc& destination, int axis);
Choice choose_convolution(const WeightedDescs& d, const Steps& steps, const PostOps& post = {});
Choice choose_convolution_backward_data(const WeightedDescs& d, const Steps& steps);
Choice choose_convolution_backward_weights(const WeightedDescs& d, const Steps& steps);
Choice choose_inner_product(const WeightedDescs& d);
Choice choose_matmul(const WeightedDescs& d);
Choice choose_binary(dnnl_alg_kind_t algorithm, const Desc& a, const Desc& b, const Desc& result);
Choice choose_reduction(dnnl_alg_kind_t algorithm, const Desc& source, const Desc& destination);
Choice choose_eltwise(Pass pass, const Desc& data, const Eltwise& function);
Choice choose_prelu(const Desc& data, const Desc& slopes);
Choice choose_softmax(Pass pass, const Desc& data, int axis, bool logarithm);
Choice choose_pooling(Pass pass, dnnl_alg_kind_t algorithm, const Desc& source,
                      const Desc& destination, const Steps& steps);
Choice choose_resampling(Pass pass, dnnl_alg_kind_t algorithm, const Desc& source,
                         const Desc& destination);
Choice choose_lrn(Pass pass, const Desc& data, Index size, float alpha, float beta, float k);
Choice choose_batch_norm(Pass pass, const Desc& data, float epsilon, unsigned flags);
Choice choose_layer_norm(Pass pass, const Desc& data, float epsilon, unsigned flags);
/// oneDNN 2 has none.
Choice choose_group_norm(Pass pass, const Desc& data, Index groups, float epsilon, unsigned flags);
Choice choose_rnn(Pass pass, RnnKind cell, dnnl_rnn_direction_t direction, const RnnDescs& d);

}  // namespace oprt::onednn
