// SPDX-License-Identifier: Apache-2.0
#include "backends/onednn/versions.h"

#include <algorithm>
#include <array>

static_assert(DNNL_VERSION_MAJOR == 3 || (DNNL_VERSION_MAJOR == 2 && DNNL_VERSION_MINOR >= 6),
              "oprt needs oneDNN 2.6 or a later 2.x or 3.x");

// BY_VERSION(a, b) is `a` with oneDNN 2 and `b` with 3. ONLY_3(a, b) is `a, b,` with 3, else
// nothing.
#if DNNL_VERSION_MAJOR == 2
#define BY_VERSION(two, three) two
#define ONLY_3(...)
#else
#define BY_VERSION(two, three) three
#define ONLY_3(...) __VA_ARGS__,
#endif

// The function that describes a primitive, by the stem of its name.
#define MAKER(stem) BY_VERSION(dnnl_##stem##_desc_init, dnnl_##stem##_primitive_desc_create)
#define RENAMED_MAKER(two, three) \
  BY_VERSION(dnnl_##two##_desc_init, dnnl_##three##_primitive_desc_create)

namespace oprt::onednn {
namespace {

using Attributes = Handle<dnnl_primitive_attr_t, dnnl_primitive_attr_destroy>;

/// With a scratchpad from the caller, a primitive may run on any thread.
Attributes plain_attributes() {
  dnnl_primitive_attr_t raw = nullptr;
  check(dnnl_primitive_attr_create(&raw), "create attributes");
  Attributes attributes(raw);
  check(dnnl_primitive_attr_set_scratchpad_mode(raw, dnnl_scratchpad_mode_user),
        "take a scratchpad");
  return attributes;
}

/// oneDNN calls some sizes and layouts that it cannot handle invalid, and others unimplemented.
template <class Create>
Choice unless_refused(const Create& create) {
  dnnl_primitive_desc_t raw = nullptr;
  const dnnl_status_t status = create(&raw);
  if (status == dnnl_unimplemented || status == dnnl_invalid_arguments) return nullptr;
  check(status, "choose an implementation");
  return Choice(raw);
}

template <class T>
T in_c(T value) {
  return value;
}

RawDesc in_c(const Desc& desc) {
  return desc.get();
}

const Index* in_c(const std::vector<Index>& values) {
  return values.data();
}

std::array<Index, DNNL_MAX_NDIMS> dims(std::span<const Index> values) {
  std::array<Index, DNNL_MAX_NDIMS> result{};
  std::ranges::copy(values, result.begin());
  return result;
}

#if DNNL_VERSION_MAJOR == 2

template <class Operation, class... Parameters, class... Arguments>
Choice create(dnnl_status_t (*maker)(Operation*, Parameters...), const Attributes& attributes,
              const Choice& hint, const Arguments&... arguments) {
  return unless_refused([&](dnnl_primitive_desc_t* raw) {
    Operation operation;
    const dnnl_status_t status = maker(&operation, in_c(arguments)...);
    if (status != dnnl_success) return status;
    return dnnl_primitive_desc_create(raw, &operation, attributes.get(), cpu(), hint.get());
  });
}

template <class Maker, class... Arguments>
Choice forward_with(const Attributes& attributes, Maker maker, const Arguments&... arguments) {
  return create(maker, attributes, nullptr, arguments...);
}

template <class Maker, class... Arguments>
Choice backward(const Choice& hint, Maker maker, const Arguments&... arguments) {
  return hint ? create(maker, plain_attributes(), hint, arguments...) : nullptr;
}

template <class Maker, class... Arguments>
Desc make_desc(Maker maker, const Arguments&... arguments) {
  auto desc = std::make_shared<dnnl_memory_desc_t>();
  check(maker(desc.get(), arguments...), "describe an array");
  return desc;
}

dnnl_status_t clone_desc(dnnl_memory_desc_t* copy, RawDesc desc) {
  *copy = *desc;
  return dnnl_success;
}

void set_scales(const Attributes& attributes, std::span<const float> scales, int /*role*/,
                int mask) {
  // The mask counts the axes of the destination, whose second has the filters.
  check(dnnl_primitive_attr_set_output_scales(attributes.get(), std::ssize(scales),
                                              mask == 0 ? 0 : 0b10, scales.data()),
        "take scales");
}

#else

template <class Maker, class... Arguments>
Choice forward_with(const Attributes& attributes, Maker maker, const Arguments&... arguments) {
  return unless_refused([&](dnnl_primitive_desc_t* raw) {
    return maker(raw, cpu(), in_c(arguments)..., attributes.get());
  });
}

template <class Maker, class... Arguments>
Choice backward(const Choice& hint, Maker maker, const Arguments&... arguments) {
  return hint ? forward_with(plain_attributes(), maker, arguments..., hint.get()) : nullptr;
}

template <class Maker, class... Arguments>
Desc make_desc(Maker maker, const Arguments&... arguments) {
  dnnl_memory_desc_t raw = nullptr;
  check(maker(&raw, arguments...), "describe an array");
  return {raw, dnnl_memory_desc_destroy};
}

void set_scales(const Attributes& attributes, std::span<const float> /*scales*/, int role,
                int mask) {
  check(dnnl_primitive_attr_set_scales_mask(attributes.get(), role, mask), "take scales");
}

#endif

template <class Maker, class... Arguments>
Choice forward(Maker maker, const Arguments&... arguments) {
  return forward_with(plain_attributes(), maker, arguments...);
}

dnnl_prop_kind_t forward_kind(Pass pass) {
  return pass == Pass::inference ? dnnl_forward_inference : dnnl_forward_training;
}

Attributes attributes_of(const PostOps& post) {
  Attributes attributes = plain_attributes();
  if (!post.scales.empty()) {
    set_scales(attributes, post.scales, DNNL_ARG_WEIGHTS, post.grouped ? 0b11 : 0b1);
  }
  dnnl_post_ops_t raw = nullptr;
  check(dnnl_post_ops_create(&raw), "create post-ops");
  const Handle<dnnl_post_ops_t, dnnl_post_ops_destroy> owner(raw);
  if (post.sum) {
    check(BY_VERSION(dnnl_post_ops_append_sum_v3, dnnl_post_ops_append_sum)(
              raw, *post.sum, 0, data_type(post.sum_type)),
          "append a sum");
  }
  for (const Eltwise& f : post.functions) {
    check(BY_VERSION(dnnl_post_ops_append_eltwise(raw, 1, f.algorithm, f.alpha, f.beta),
                     dnnl_post_ops_append_eltwise(raw, f.algorithm, f.alpha, f.beta)),
          "append a function");
  }
  check(dnnl_primitive_attr_set_post_ops(attributes.get(), raw), "take post-ops");
  return attributes;
}

// Direct, because Winograd's rounding errors are outside the tolerance of a sum.
Choice convolution(Pass pass, const WeightedDescs& d, const Steps& s, const PostOps& post) {
  return forward_with(attributes_of(post),
                      RENAMED_MAKER(dilated_convolution_forward, convolution_forward),
                      forward_kind(pass), dnnl_convolution_direct, d.source, d.weights, d.bias,
                      d.destination, s.stride, s.gaps, s.before, s.after);
}

dnnl_alg_kind_t activation_of(RnnKind cell) {
  return cell == RnnKind::relu ? dnnl_eltwise_relu : dnnl_eltwise_tanh;
}

Choice rnn_forward(Pass pass, RnnKind cell, dnnl_rnn_direction_t direction, const RnnDescs& d) {
  if (cell == RnnKind::lstm) {
    return forward(MAKER(lstm_forward), forward_kind(pass), direction, d.source, d.state, d.state,
                   d.input_weights, d.hidden_weights, ONLY_3(nullptr, nullptr) d.bias,
                   d.destination, d.state, d.state, 0U);
  }
  if (cell == RnnKind::gru) {
    return forward(MAKER(lbr_gru_forward), forward_kind(pass), direction, d.source, d.state,
                   d.input_weights, d.hidden_weights, d.bias, d.destination, d.state, 0U);
  }
  return forward(MAKER(vanilla_rnn_forward), forward_kind(pass), activation_of(cell), direction,
                 d.source, d.state, d.input_weights, d.hidden_weights, d.bias, d.destination,
                 d.state, 0U, 0.F, 0.F);
}

}  // namespace

Desc describe(const Shape& shape, DType dtype, dnnl_format_tag_t tag) {
  return make_desc(BY_VERSION(dnnl_memory_desc_init_by_tag, dnnl_memory_desc_create_with_tag),
                   static_cast<int>(shape.rank()), dims(shape).data(), data_type(dtype), tag);
}

Desc describe_strided(const Shape& shape, std::span<const Index> strides) {
  return make_desc(
      BY_VERSION(dnnl_memory_desc_init_by_strides, dnnl_memory_desc_create_with_strides),
      static_cast<int>(shape.rank()), dims(shape).data(), dnnl_f32, dims(strides).data());
}

Desc copy_of(RawDesc desc) {
  return make_desc(BY_VERSION(clone_desc, dnnl_memory_desc_clone), desc);
}

Shape shape_of(const Desc& desc) {
#if DNNL_VERSION_MAJOR == 2
  return Shape(std::span<const Index>(desc->dims, desc->ndims));
#else
  int rank = 0;
  const dnnl_dims_t* lengths = nullptr;
  check(dnnl_memory_desc_query(desc.get(), dnnl_query_ndims_s32, &rank), "give a rank");
  check(dnnl_memory_desc_query(desc.get(), dnnl_query_dims, &lengths), "give a shape");
  return Shape(std::span<const Index>(*lengths, rank));
#endif
}

Eltwise soft_relu() {
  return {dnnl_eltwise_soft_relu, BY_VERSION(0, 1)};
}

Eltwise hard_swish() {
  return {dnnl_eltwise_hardswish, BY_VERSION(0, 1.F / 6), BY_VERSION(0, 0.5F)};
}

std::optional<Eltwise> hard_sigmoid([[maybe_unused]] float alpha, [[maybe_unused]] float beta) {
  return BY_VERSION(std::nullopt, (Eltwise{dnnl_eltwise_hardsigmoid, alpha, beta}));
}

bool scales_are_built_in() {
  return BY_VERSION(true, false);
}

int scales_role([[maybe_unused]] int role) {
  return BY_VERSION(0, DNNL_ARG_ATTR_SCALES | role);
}

Choice choose_reorder(const Desc& from, const Desc& to, float factor) {
  const Attributes attributes = plain_attributes();
  if (factor != 1) set_scales(attributes, {&factor, 1}, DNNL_ARG_SRC, 0);
  return unless_refused([&](dnnl_primitive_desc_t* raw) {
    return dnnl_reorder_primitive_desc_create(raw, from.get(), cpu(), to.get(), cpu(),
                                              attributes.get());
  });
}

Choice choose_concat(std::span<const Desc> sources, const Desc& destination, int axis) {
  const int count = static_cast<int>(sources.size());
  std::vector<BY_VERSION(dnnl_memory_desc_t, RawDesc)> list;
  list.reserve(sources.size());
  for (const Desc& source : sources) list.push_back(BY_VERSION(*source, source.get()));
  return unless_refused([&](dnnl_primitive_desc_t* raw) {
    return BY_VERSION(
        dnnl_concat_primitive_desc_create(raw, destination.get(), count, axis, list.data(),
                                          plain_attributes().get(), cpu()),
        dnnl_concat_primitive_desc_create(raw, cpu(), destination.get(), count, axis, list.data(),
                                          plain_attributes().get()));
  });
}

Choice choose_convolution(const WeightedDescs& d, const Steps& steps, const PostOps& post) {
  return convolution(Pass::inference, d, steps, post);
}

Choice choose_convolution_backward_data(const WeightedDescs& d, const Steps& steps) {
  return backward(convolution(Pass::training, d, steps, {}),
                  RENAMED_MAKER(dilated_convolution_backward_data, convolution_backward_data),
                  dnnl_convolution_direct, d.source, d.weights, d.destination, steps.stride,
                  steps.gaps, steps.before, steps.after);
}

Choice choose_convolution_backward_weights(const WeightedDescs& d, const Steps& steps) {
  return backward(convolution(Pass::training, d, steps, {}),
                  RENAMED_MAKER(dilated_convolution_backward_weights, convolution_backward_weights),
                  dnnl_convolution_direct, d.source, d.weights, d.bias, d.destination, steps.stride,
                  steps.gaps, steps.before, steps.after);
}

Choice choose_inner_product(const WeightedDescs& d) {
  return forward(MAKER(inner_product_forward), dnnl_forward_inference, d.source, d.weights, d.bias,
                 d.destination);
}

Choice choose_matmul(const WeightedDescs& d) {
  return forward(MAKER(matmul), d.source, d.weights, d.bias, d.destination);
}

Choice choose_binary(dnnl_alg_kind_t algorithm, const Desc& a, const Desc& b, const Desc& result) {
  return forward(MAKER(binary), algorithm, a, b, result);
}

Choice choose_reduction(dnnl_alg_kind_t algorithm, const Desc& source, const Desc& destination) {
  return forward(MAKER(reduction), algorithm, source, destination, 0.F, 0.F);
}

Choice choose_eltwise(Pass pass, const Desc& data, const Eltwise& function) {
  const auto [algorithm, alpha, beta] = function;
  Choice ahead = forward(MAKER(eltwise_forward), forward_kind(pass), algorithm, data,
                         ONLY_3(data) alpha, beta);
  if (pass != Pass::backward) return ahead;
  return backward(ahead, MAKER(eltwise_backward), algorithm, data, data, ONLY_3(data) alpha, beta);
}

Choice choose_prelu(const Desc& data, const Desc& slopes) {
  return BY_VERSION(forward(MAKER(prelu_forward), dnnl_forward_inference, data, slopes),
                    forward(MAKER(prelu_forward), dnnl_forward_inference, data, slopes, data));
}

Choice choose_softmax(Pass pass, const Desc& data, int axis, bool logarithm) {
  const dnnl_alg_kind_t algorithm = logarithm ? dnnl_softmax_log : dnnl_softmax_accurate;
  Choice ahead = forward(RENAMED_MAKER(softmax_v2_forward, softmax_forward), forward_kind(pass),
                         algorithm, data, data, axis);
  if (pass != Pass::backward) return ahead;
  return backward(ahead, RENAMED_MAKER(softmax_v2_backward, softmax_backward), algorithm, data,
                  data, data, axis);
}

Choice choose_pooling(Pass pass, dnnl_alg_kind_t algorithm, const Desc& source,
                      const Desc& destination, const Steps& steps) {
  const auto& [stride, window, gaps, before, after] = steps;
  Choice ahead = forward(RENAMED_MAKER(pooling_v2_forward, pooling_forward), forward_kind(pass),
                         algorithm, source, destination, stride, window, gaps, before, after);
  if (pass != Pass::backward) return ahead;
  return backward(ahead, RENAMED_MAKER(pooling_v2_backward, pooling_backward), algorithm, source,
                  destination, stride, window, gaps, before, after);
}

Choice choose_resampling(Pass pass, dnnl_alg_kind_t algorithm, const Desc& source,
                         const Desc& destination) {
  Choice ahead = forward(MAKER(resampling_forward), forward_kind(pass), algorithm, nullptr, source,
                         destination);
  if (pass != Pass::backward) return ahead;
  return backward(ahead, MAKER(resampling_backward), algorithm, nullptr, source, destination);
}

Choice choose_lrn(Pass pass, const Desc& data, Index size, float alpha, float beta, float k) {
  Choice ahead = forward(MAKER(lrn_forward), forward_kind(pass), dnnl_lrn_across_channels, data,
                         ONLY_3(data) size, alpha, beta, k);
  if (pass != Pass::backward) return ahead;
  return backward(ahead, MAKER(lrn_backward), dnnl_lrn_across_channels, data, data,
                  ONLY_3(data) size, alpha, beta, k);
}

Choice choose_batch_norm(Pass pass, const Desc& data, float epsilon, unsigned flags) {
  Choice ahead = forward(MAKER(batch_normalization_forward), forward_kind(pass), data,
                         ONLY_3(data) epsilon, flags);
  if (pass != Pass::backward) return ahead;
  return backward(ahead, MAKER(batch_normalization_backward), dnnl_backward, data, data,
                  ONLY_3(data) epsilon, flags);
}

Choice choose_layer_norm(Pass pass, const Desc& data, float epsilon, unsigned flags) {
  Choice ahead = forward(MAKER(layer_normalization_forward), forward_kind(pass), data,
                         ONLY_3(data) nullptr, epsilon, flags);
  if (pass != Pass::backward) return ahead;
  return backward(ahead, MAKER(layer_normalization_backward), dnnl_backward, data, data,
                  ONLY_3(data) nullptr, epsilon, flags);
}

#if DNNL_VERSION_MAJOR == 3 && DNNL_VERSION_MINOR >= 3
Choice choose_group_norm(Pass pass, const Desc& data, Index groups, float epsilon, unsigned flags) {
  Choice ahead = forward(MAKER(group_normalization_forward), forward_kind(pass), data, data, groups,
                         epsilon, flags);
  if (pass != Pass::backward) return ahead;
  return backward(ahead, MAKER(group_normalization_backward), dnnl_backward, data, data, data,
                  groups, epsilon, flags);
}
#else
Choice choose_group_norm(Pass /*pass*/, const Desc& /*data*/, Index /*groups*/, float /*epsilon*/,
                         unsigned /*flags*/) {
  return nullptr;
}
#endif

Choice choose_rnn(Pass pass, RnnKind cell, dnnl_rnn_direction_t direction, const RnnDescs& d) {
  Choice ahead = rnn_forward(pass, cell, direction, d);
  if (pass != Pass::backward) return ahead;
  if (cell == RnnKind::lstm) {
    return backward(ahead, MAKER(lstm_backward), dnnl_backward, direction, d.source, d.state,
                    d.state, d.input_weights, d.hidden_weights, ONLY_3(nullptr, nullptr) d.bias,
                    d.destination, d.state, d.state, d.source, d.state, d.state, d.input_weights,
                    d.hidden_weights, ONLY_3(nullptr, nullptr) d.bias, d.destination, d.state,
                    d.state, 0U);
  }
  if (cell == RnnKind::gru) {
    return backward(ahead, MAKER(lbr_gru_backward), dnnl_backward, direction, d.source, d.state,
                    d.input_weights, d.hidden_weights, d.bias, d.destination, d.state, d.source,
                    d.state, d.input_weights, d.hidden_weights, d.bias, d.destination, d.state, 0U);
  }
  return backward(ahead, MAKER(vanilla_rnn_backward), dnnl_backward, activation_of(cell), direction,
                  d.source, d.state, d.input_weights, d.hidden_weights, d.bias, d.destination,
                  d.state, d.source, d.state, d.input_weights, d.hidden_weights, d.bias,
                  d.destination, d.state, 0U, 0.F, 0.F);
}

}  // namespace oprt::onednn
