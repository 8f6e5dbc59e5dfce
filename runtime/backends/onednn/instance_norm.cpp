// SPDX-License-Identifier: Apache-2.0
// Where each group is one channel, a group norm is a batch norm of each sample. Every version of
// oneDNN has quick kernels for that, in both directions.
#include <algorithm>

#include "backends/onednn/cache.h"
#include "backends/onednn/guards.h"
#include "backends/onednn/kernels.h"
#include "ops/group_norm.h"

namespace oprt::onednn {
namespace {

/// Arrays shaped like x, a sample at a time: with the channels last if x has them so.
class Samples {
 public:
  Samples(const ops::GroupNormAttributes& op, const Call& call)
      : g_(op.geometry(call)), epsilon_(op.epsilon()), format_(written_format(*call.inputs[0])) {
    if (format_ && (!format_->is_channels_last() || format_->shape()[1] != channels())) {
      format_ = nullptr;
    }
  }

  Index count() const { return g_.split.outer; }
  Index channels() const { return g_.split.length; }
  Index size() const { return channels() * g_.split.inner; }

  PlanPtr plan(Pass pass) const {
    if (g_.group_size != 1 || (!format_ && are_long_planes(g_.split.inner))) return nullptr;
    const Shape shape{1, channels(), g_.split.inner, 1};
    return cached(Key("instance_norm", pass, shape, format_, epsilon_), [&] {
      return choose_batch_norm(pass, format_ ? channels_last(shape) : row_major(shape), epsilon_,
                               dnnl_use_scale | dnnl_use_shift);
    });
  }

  const float* read(TensorData& x) const {
    return static_cast<const float*>(format_ ? read_as(x, format_) : x.storage.read_host());
  }

  float* write(TensorData& y) const {
    return static_cast<float*>(format_ ? write_as(y, format_) : y.storage.write_host());
  }

 private:
  ops::NormGeometry g_;
  float epsilon_;
  FormatPtr format_;
};

}  // namespace

bool instance_norm(const ops::GroupNorm& op, const Call& call) {
  const Samples samples(op, call);
  const PlanPtr plan = takes_floats(call) ? samples.plan(Pass::training) : nullptr;
  if (!plan) return false;
  const float* x = samples.read(*call.inputs[0]);
  const float* y = samples.write(*call.outputs[0]);
  const float* means = call.output(1).data();
  const float* variances = call.output(2).data();
  for (Index n = 0; n < samples.count(); ++n) {
    plan->run({{DNNL_ARG_SRC, x + n * samples.size()},
               {DNNL_ARG_SCALE, call.input(1).data()},
               {DNNL_ARG_SHIFT, call.input(2).data()},
               {DNNL_ARG_DST, y + n * samples.size()},
               {DNNL_ARG_MEAN, means + n * samples.channels()},
               {DNNL_ARG_VARIANCE, variances + n * samples.channels()}});
  }
  return true;
}

bool instance_norm_backward(const ops::GroupNormBackward& op, const Call& call) {
  const Samples samples(op, call);
  const PlanPtr plan = takes_floats(call) ? samples.plan(Pass::backward) : nullptr;
  if (!plan) return false;
  const float* x = samples.read(*call.inputs[0]);
  const float* dy = samples.read(*call.inputs[4]);
  const float* dx = samples.write(*call.outputs[0]);
  const std::span<float> dgamma = call.output(1);
  const std::span<float> dbeta = call.output(2);
  std::ranges::fill(dgamma, 0);
  std::ranges::fill(dbeta, 0);
  const Block gamma_share(dgamma.size_bytes());
  const Block beta_share(dbeta.size_bytes());
  for (Index n = 0; n < samples.count(); ++n) {
    plan->run({{DNNL_ARG_SRC, x + n * samples.size()},
               {DNNL_ARG_SCALE, call.input(1).data()},
               unread_shift(call.input(1)),
               {DNNL_ARG_MEAN, call.input(2).data() + n * samples.channels()},
               {DNNL_ARG_VARIANCE, call.input(3).data() + n * samples.channels()},
               {DNNL_ARG_DIFF_DST, dy + n * samples.size()},
               {DNNL_ARG_DIFF_SRC, dx + n * samples.size()},
               {DNNL_ARG_DIFF_SCALE, gamma_share.get()},
               {DNNL_ARG_DIFF_SHIFT, beta_share.get()}});
    for (Index c = 0; c < samples.channels(); ++c) {
      dgamma[c] += gamma_share.get<float>()[c];
      dbeta[c] += beta_share.get<float>()[c];
    }
  }
  return true;
}

}  // namespace oprt::onednn
