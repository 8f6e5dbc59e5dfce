// SPDX-License-Identifier: Apache-2.0
// Batch, group and instance norm of row-major images. A plane is one channel of one sample.
#include "backends/native/kernels.h"
#include "backends/native/runs.h"
#include "ops/batch_norm.h"
#include "ops/group_norm.h"

namespace oprt::native {
namespace {

struct Plane {
  Index start;
  Index channel;
  Index set;
};

class Planes {
 public:
  explicit Planes(const ops::NormGeometry& g) : g_(g) {}

  /// Shorter runs gain nothing, and their sums would take more memory than the tensor.
  bool suit(const Call& call) const { return call.is_float32() && size() >= 8; }

  Index size() const { return g_.split.inner; }
  Index count() const { return g_.split.outer * g_.split.length; }

  Plane operator[](Index plane) const {
    const Index channel = plane % g_.split.length;
    const bool by_channel = g_.kind == ops::NormSets::channels;
    return {plane * size(), channel, by_channel ? channel : plane / g_.group_size};
  }

  void for_each(FunctionRef<void(Index, const Plane&)> visit) const {
    parallel_for(count(), size(), [&](Index begin, Index end) {
      for (Index plane = begin; plane < end; ++plane) visit(plane, (*this)[plane]);
    });
  }

  std::vector<RunSums> sums(FunctionRef<RunSums(const Plane&)> of) const {
    std::vector<RunSums> result(count());
    for_each([&](Index number, const Plane& plane) { result[number] = of(plane); });
    return result;
  }

 private:
  ops::NormGeometry g_;
};

void add(RunSums& total, const RunSums& part, double plain_factor = 1, double product_factor = 1) {
  total.plain += part.plain * plain_factor;
  total.products += part.products * product_factor;
}

template <class Op>
bool normalize(const Op& op, const Call& call) {
  const ops::NormGeometry g = op.geometry(call);
  const Planes planes(g);
  if (!planes.suit(call)) return false;
  const float* const x = call.input().data();
  // Measured from one of the set's own values, the squares do not cancel.
  const std::vector<RunSums> parts = planes.sums([&](const Plane& p) {
    const float centre = x[g.first_element(p.set)];
    return sum_run(x + p.start, centre, x + p.start, centre, planes.size());
  });
  std::vector<RunSums> moments(g.sets());
  const double share = 1 / static_cast<double>(g.set_size());
  for (Index i = 0; i < planes.count(); ++i) add(moments[planes[i].set], parts[i], share, share);
  const std::span<float> means = call.output(1);
  const std::span<float> variances = call.output(2);
  for (Index set = 0; set < g.sets(); ++set) {
    const auto [offset, squares] = moments[set];
    means[set] = static_cast<float>(x[g.first_element(set)] + offset);
    variances[set] = static_cast<float>(std::fabs(squares - offset * offset));
  }
  const std::span<const float> gamma = call.input(1);
  const std::span<const float> beta = call.input(2);
  float* const y = call.output().data();
  planes.for_each([&](Index /*number*/, const Plane& p) {
    const float scale = gamma[p.channel] / std::sqrt(variances[p.set] + op.epsilon());
    map_run(x + p.start, {means[p.set], scale, beta[p.channel]}, y + p.start, planes.size());
  });
  return true;
}

template <class Op>
bool normalize_backward(const Op& op, const Call& call) {
  const ops::NormGeometry g = op.geometry(call);
  const Planes planes(g);
  if (!planes.suit(call)) return false;
  const float* const x = call.input().data();
  const std::span<const float> gamma = call.input(1);
  const std::span<const float> means = call.input(2);
  const std::span<const float> variances = call.input(3);
  const float* const dy = call.input(4).data();
  const auto scale_of = [&](Index set) {
    return 1 / std::sqrt(double{variances[set]} + op.epsilon());
  };
  const std::vector<RunSums> parts = planes.sums([&](const Plane& p) {
    return sum_run(dy + p.start, 0, x + p.start, means[p.set], planes.size());
  });
  std::vector<RunSums> of_channels(g.split.length);
  std::vector<RunSums> trends(g.sets());
  for (Index i = 0; i < planes.count(); ++i) {
    const Plane p = planes[i];
    const double weight = gamma[p.channel] / static_cast<double>(g.set_size());
    add(of_channels[p.channel], parts[i], 1, scale_of(p.set));
    add(trends[p.set], parts[i], weight, weight * scale_of(p.set));
  }
  const std::span<float> dgamma = call.output(1);
  const std::span<float> dbeta = call.output(2);
  for (Index c = 0; c < g.split.length; ++c) {
    dgamma[c] = static_cast<float>(of_channels[c].products);
    dbeta[c] = static_cast<float>(of_channels[c].plain);
  }
  float* const dx = call.output().data();
  planes.for_each([&](Index /*number*/, const Plane& p) {
    const double scale = scale_of(p.set);
    const Line lost{means[p.set], static_cast<float>(-trends[p.set].products * scale * scale),
                    static_cast<float>(-trends[p.set].plain * scale)};
    map_run(x + p.start, lost, dy + p.start, static_cast<float>(gamma[p.channel] * scale),
            dx + p.start, planes.size());
  });
  return true;
}

bool batch_norm_backward(const ops::BatchNormBackward& op, const Call& call) {
  return op.training() && normalize_backward(op, call);
}

}  // namespace

Kernels norm_kernels() {
  return {kernel<ops::BatchNormTraining, normalize>(),
          kernel<ops::BatchNormBackward, batch_norm_backward>(),
          kernel<ops::GroupNorm, normalize>(),
          kernel<ops::GroupNormBackward, normalize_backward>()};
}

}  // namespace oprt::native
