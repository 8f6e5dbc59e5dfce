// SPDX-License-Identifier: Apache-2.0
// From a request to the public function of that name.

#include "formulas/request.h"
#include "oprt/autograd.h"
#include "oprt/error.h"
#include "oprt/ops.h"

namespace oprt::formulas {
namespace {

using Tensors = std::vector<Tensor>;
using Call = Tensors (*)(const Request&);

template <auto function>
Tensors unary(const Request& r) {
  return {function(r[0])};
}

template <auto function>
Tensors loss(const Request& r) {
  return {function(r[0], r[1], r.value("reduction", Reduction::mean))};
}

template <auto function>
Tensors regression(const Request& r) {
  RegressionOutputOptions o;
  r.get("grad_scale", o.grad_scale);
  return {function(r[0], r[1], o)};
}

Tensors call_softmax_output(const Request& r) {
  SoftmaxOutputOptions o;
  r.get("grad_scale", o.grad_scale, "ignore_label", o.ignore_label, "use_ignore", o.use_ignore);
  r.get("multi_output", o.multi_output, "preserve_shape", o.preserve_shape);
  r.get("normalization", o.normalization, "out_grad", o.out_grad, "smooth_alpha", o.smooth_alpha);
  return {softmax_output(r[0], r[1], o)};
}

Tensors call_svm_output(const Request& r) {
  SvmOutputOptions o;
  r.get("margin", o.margin, "regularization", o.regularization, "use_linear", o.use_linear);
  return {svm_output(r[0], r[1], o)};
}

Tensors call_batch_norm(const Request& r) {
  BatchNormOptions o;
  r.get("epsilon", o.epsilon, "axis", o.axis, "fix_gamma", o.fix_gamma, "momentum", o.momentum);
  r.get("use_global_stats", o.use_global_stats);
  const TrainingScope training(r.value("training", true));
  return {batch_norm(r[0], r[1], r[2], r[3], r[4], o), r[3], r[4]};
}

Tensors call_layer_norm(const Request& r) {
  LayerNormOptions o;
  r.get("axis", o.axis, "epsilon", o.epsilon);
  return {layer_norm(r[0], r[1], r[2], o)};
}

Tensors call_instance_norm(const Request& r) {
  InstanceNormOptions o;
  r.get("epsilon", o.epsilon);
  return {instance_norm(r[0], r[1], r[2], o)};
}

Tensors call_group_norm(const Request& r) {
  GroupNormOptions o;
  r.get("groups", o.groups, "epsilon", o.epsilon);
  return {group_norm(r[0], r[1], r[2], o)};
}

Tensors call_l2_normalization(const Request& r) {
  L2NormalizationOptions o;
  r.get("mode", o.mode, "epsilon", o.epsilon);
  return {l2_normalization(r[0], o)};
}

Tensors call_lrn(const Request& r) {
  LrnOptions o;
  r.get("size", o.size, "alpha", o.alpha, "beta", o.beta, "k", o.k);
  return {lrn(r[0], o)};
}

Tensors call_fully_connected(const Request& r) {
  FullyConnectedOptions o;
  r.get("flatten", o.flatten);
  return {fully_connected(r[0], r[1], r[2], o)};
}

Tensors call_dropout(const Request& r) {
  DropoutOptions o;
  r.get("p", o.p, "always", o.always, "axes", o.axes);
  const TrainingScope training(r.value("training", true));
  Random random(r.value<std::uint64_t>("seed"));
  return {dropout(r[0], random, o)};
}

Tensors call_rnn(const Request& r) {
  RnnOptions o;
  r.get("kind", o.kind, "hidden", o.hidden, "layers", o.layers, "bidirectional", o.bidirectional);
  const auto [output, state, cell] = rnn(r[0], r[1], r[2], r[3], o);
  return cell.defined() ? Tensors{output, state, cell} : Tensors{output, state};
}

Tensors call_correlation(const Request& r) {
  CorrelationOptions o;
  r.get("window", o.window, "max_displacement", o.max_displacement, "stride", o.stride);
  r.get("displacement_stride", o.displacement_stride, "padding", o.padding, "multiply", o.multiply);
  return {correlation(r[0], r[1], o)};
}

Tensors call_spatial_transformer(const Request& r) {
  return {spatial_transformer(r[0], r[1], r.value<int>("height"), r.value<int>("width"))};
}

PatchOptions patch_options(const Request& r) {
  PatchOptions o;
  r.get("window", o.window, "stride", o.stride, "padding", o.padding, "dilation", o.dilation);
  return o;
}

Tensors call_prior_boxes(const Request& r) {
  PriorBoxOptions o;
  r.get("sizes", o.sizes, "ratios", o.ratios, "clip", o.clip);
  r.get("steps", o.steps, "offsets", o.offsets);
  return {prior_boxes(r[0], o)};
}

Tensors call_box_targets(const Request& r) {
  BoxTargetOptions o;
  r.get("overlap_threshold", o.overlap_threshold, "ignore_label", o.ignore_label);
  r.get("negative_mining_ratio", o.negative_mining_ratio, "variances", o.variances);
  r.get("negative_mining_threshold", o.negative_mining_threshold);
  r.get("minimum_negative_samples", o.minimum_negative_samples);
  const auto [offsets, mask, classes] = box_targets(r[0], r[1], r[2], o);
  return {offsets, mask, classes};
}

SuppressionOptions suppression_options(const Request& r) {
  SuppressionOptions o;
  r.get("overlap_threshold", o.overlap_threshold, "score_threshold", o.score_threshold);
  r.get("across_classes", o.across_classes, "top_k", o.top_k);
  return o;
}

Tensors call_detect_boxes(const Request& r) {
  DetectionOptions o{.suppression = suppression_options(r)};
  r.get("clip", o.clip, "variances", o.variances);
  return {detect_boxes(r[0], r[1], r[2], o)};
}

const std::map<std::string, Call>& calls() {
  using R = const Request&;
  static const std::map<std::string, Call> table = {
      {"absolute_error", loss<absolute_error>},
      {"batch_norm", call_batch_norm},
      {"binary_cross_entropy", loss<binary_cross_entropy>},
      {"box_targets", call_box_targets},
      {"col2im",
       [](R r) { return Tensors{col2im(r[0], r.value<PerAxis>("size"), patch_options(r))}; }},
      {"correlation", call_correlation},
      {"detect_boxes", call_detect_boxes},
      {"dropout", call_dropout},
      {"embedding", [](R r) { return Tensors{embedding(r[0], r[1])}; }},
      {"flip", [](R r) { return Tensors{flip(r[0], r.value<Axes>("axes"))}; }},
      {"full_like", [](R r) { return Tensors{full_like(r[0], r.value<double>("value"))}; }},
      {"fully_connected", call_fully_connected},
      {"gelu", unary<gelu>},
      {"group_norm", call_group_norm},
      {"im2col", [](R r) { return Tensors{im2col(r[0], patch_options(r))}; }},
      {"instance_norm", call_instance_norm},
      {"l2_normalization", call_l2_normalization},
      {"layer_norm", call_layer_norm},
      {"linear_regression_output", regression<linear_regression_output>},
      {"logistic_regression_output", regression<logistic_regression_output>},
      {"lrn", call_lrn},
      {"mae_regression_output", regression<mae_regression_output>},
      {"non_maximum_suppression",
       [](R r) { return Tensors{non_maximum_suppression(r[0], suppression_options(r))}; }},
      {"not_equal", [](R r) { return Tensors{not_equal(r[0], r[1])}; }},
      {"pixel_unshuffle",
       [](R r) { return Tensors{pixel_unshuffle(r[0], r.value<int>("factor"))}; }},
      {"prior_boxes", call_prior_boxes},
      {"reshape_like", [](R r) { return Tensors{reshape_like(r[0], r[1])}; }},
      {"rnn", call_rnn},
      {"silu", unary<silu>},
      {"smooth_l1", loss<smooth_l1>},
      {"softmax_output", call_softmax_output},
      {"spatial_transformer", call_spatial_transformer},
      {"square", unary<square>},
      {"squared_error", loss<squared_error>},
      {"stack", [](R r) { return Tensors{stack(r.inputs, r.value<int>("axis"))}; }},
      {"stop_gradient", [](R r) { return Tensors{r[0] * stop_gradient(r[0])}; }},
      {"svm_output", call_svm_output},
  };
  return table;
}

}  // namespace

Tensors call_operator(const Request& request) {
  const auto found = calls().find(request.name);
  if (found == calls().end()) throw Error("there is no call for " + request.name);
  return found->second(request);
}

}  // namespace oprt::formulas
