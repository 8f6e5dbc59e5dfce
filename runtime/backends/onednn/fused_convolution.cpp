// SPDX-License-Identifier: Apache-2.0
#include <algorithm>
#include <cstring>

#include "backends/onednn/cache.h"
#include "backends/onednn/eltwise.h"
#include "backends/onednn/guards.h"
#include "backends/onednn/kernels.h"
#include "backends/onednn/windows.h"
#include "backends/size_guard.h"
#include "core/parallel.h"
#include "ops/fused_convolution_product.h"

namespace oprt::onednn {
namespace {

using Kind = ops::UnaryFunction::Kind;

bool is_scaled(const Call& call) {
  return call.inputs[0]->dtype != DType::float32;
}

/// Without VNNI, oneDNN saturates large products, and halves the weights for signed images.
bool sums_exactly(const Call& call) {
  if (!is_scaled(call) || has_vnni()) return true;
  const std::span weight(static_cast<const std::int8_t*>(call.reader(1).data),
                         call.input_shape(1).elements());
  const auto is_small = [limit = int8_weight_limit()](int w) { return std::abs(w) <= limit; };
  return call.inputs[0]->dtype == DType::uint8 && std::ranges::all_of(weight, is_small);
}

/// The whole operator as one primitive.
class Fusion {
 public:
  Fusion(const ops::FusedConvolution& op, const Call& call)
      : call_(&call), epilogue_(op.epilogue()), g_(op.geometry(call)) {
    const Kind kind = epilogue_.activation.kind;
    // These commute with a scale, which then costs no step of its own.
    const bool commutes = kind == Kind::identity || kind == Kind::relu || kind == Kind::leaky_relu;
    if (is_scaled(call)) {
      (commutes ? early_factor_ : late_factor_) = 1 / epilogue_.output_scale;
      scale_parameters();
    }
  }

  bool run() const {
    const PlanPtr plan = find_plan();
    if (!plan || plan->is_reference()) return false;
    const Argument x = plan->read(DNNL_ARG_SRC, *call_->inputs[0]);
    plan->run({x,
               plan->read(DNNL_ARG_WEIGHTS, *call_->inputs[1]),
               {DNNL_ARG_BIAS, bias_ ? bias_.get() : call_->input(2).data()},
               scales_of(DNNL_ARG_WEIGHTS, scales()),
               {DNNL_ARG_DST, destination(plan->format(DNNL_ARG_DST, epilogue_.output))}});
    return true;
  }

 private:
  std::span<const float> scales() const {
    return {scales_.get<float>(), scales_ ? static_cast<std::size_t>(g_.filters) : 0};
  }

  DType addend_type() const {
    return epilogue_.has_addend ? call_->inputs.back()->dtype : epilogue_.output;
  }

  void scale_parameters() {
    const std::span<const float> bias = call_->input(2);
    const std::span<const float> scale = call_->input(3);
    bias_ = Block(bias.size_bytes());
    scales_ = Block(bias.size_bytes());
    const bool scales_bias = scales_are_built_in();
    for (std::size_t i = 0; i < bias.size(); ++i) {
      scales_.get<float>()[i] = scale[i] * early_factor_;
      bias_.get<float>()[i] = scales_bias ? bias[i] / scale[i] : bias[i] * early_factor_;
    }
  }

  PlanPtr find_plan() const {
    const ops::UnaryFunction& f = epilogue_.activation;
    // The addend has to lie where the result will.
    if (size_of(addend_type()) != size_of(epilogue_.output)) return nullptr;
    const Key key("fused_convolution", *call_, g_, f.kind, f.alpha, f.beta, epilogue_.addend_scale,
                  early_factor_, late_factor_,
                  scales_are_built_in() ? scales() : std::span<const float>());
    return cached(key, [&] { return choose(); });
  }

  Choice choose() const {
    PostOps post{.scales = scales(), .grouped = g_.groups > 1, .sum_type = addend_type()};
    if (epilogue_.has_addend) post.sum = epilogue_.addend_scale * early_factor_;
    if (epilogue_.activation.kind != Kind::identity) {
      const std::optional<Eltwise> function = eltwise_of(epilogue_.activation);
      if (!function) return nullptr;
      post.functions.push_back(*function);
    }
    if (late_factor_ != 1) post.functions.push_back({dnnl_eltwise_linear, late_factor_});
    WeightedDescs d = convolution_descs(g_, true);
    if (is_scaled(*call_)) {
      d.source = channels_last(call_->input_shape(), call_->inputs[0]->dtype);
      d.weights = any_order(weight_shape(g_), DType::int8);
      d.destination = channels_last(call_->output_shape(), epilogue_.output);
    }
    return choose_convolution(d, steps_of(g_), post);
  }

  /// The same order of elements as `result`, for bytes of the other sign.
  FormatPtr addend_format(const FormatPtr& result) const {
    if (addend_type() == epilogue_.output) return result;
    const PlanPtr plan = cached(Key("addend", result), [&] {
      return choose_reorder(channels_last(result->shape(), addend_type()), result->desc(), 1);
    });
    return plan->format(DNNL_ARG_FROM, addend_type());
  }

  /// Where the result goes. It holds the addend, if there is one.
  void* destination(const FormatPtr& format) const {
    TensorData& y = *call_->outputs[0];
    if (!epilogue_.has_addend) return write_as(y, format);
    TensorData& addend = *call_->inputs.back();
    const FormatPtr given = addend_format(format);
    if (call_->expendable == &addend && !format->is_row_major()) {
      return y.storage.take_packed(addend.storage, given, format);
    }
    return std::memcpy(write_as(y, format), read_as(addend, given), format->bytes());
  }

  const Call* call_;
  ops::Epilogue epilogue_;
  ops::ConvolutionGeometry g_;
  float early_factor_ = 1;  ///< Before the activation.
  float late_factor_ = 1;
  Block bias_;
  Block scales_;
};

/// A float32 convolution by oneDNN, and then our own epilogue.
bool run_in_two_steps(const ops::FusedConvolution& op, const Call& call) {
  const ops::ConvolutionGeometry g = op.geometry(call);
  const PlanPtr plan = cached(Key("unfused_convolution", call, g), [&] {
    return choose_convolution(convolution_descs(g, false), steps_of(g));
  });
  if (!plan) return false;
  const Block packed = plan->room_for(DNNL_ARG_DST);
  plan->run({plan->read(DNNL_ARG_SRC, *call.inputs[0]),
             plan->read(DNNL_ARG_WEIGHTS, *call.inputs[1]),
             {DNNL_ARG_DST, packed.get()}});
  const Block sums(call.output_shape().elements() * sizeof(float));
  plan->format(DNNL_ARG_DST)->unpack(packed.get(), sums.get());
  const float* const sum = sums.get<float>();
  const ops::ApplyEpilogue end{op.epilogue(), call.reader(2),
                               is_scaled(call) ? call.reader(3) : Reader(),
                               call.reader(is_scaled(call) ? 4 : 3), call.writer()};
  const Index area = g.output_area();
  parallel_for(g.batch * g.filters, 10 * area, [&](Index begin, Index stop) {
    for (Index plane = begin; plane < stop; ++plane) {
      const Index filter = plane % g.filters;
      for (Index i = plane * area; i < (plane + 1) * area; ++i) end(filter, i, {sum[i]});
    }
  });
  return true;
}

}  // namespace

bool fused_convolution(const ops::FusedConvolution& op, const Call& call) {
  if (!takes_floats_or_bytes(call) || !fits_32_bits(op.geometry(call))) return false;
  return (sums_exactly(call) && Fusion(op, call).run()) || run_in_two_steps(op, call);
}

}  // namespace oprt::onednn
