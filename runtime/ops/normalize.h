// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "dispatch/host_run.h"
#include "dispatch/operator.h"
#include "ops/norm_geometry.h"

// The computation that batch, layer, group and instance norm share.

namespace oprt::ops {

/// Checks that the inputs after x have a value for each of `channels`: gamma, beta, mean, variance.
void require_per_channel(const Types& inputs, Index channels);

/// y, then the mean and the variance, which have the shape `statistics`. They are float32 for a
/// float16 x, whose variance could overflow.
Types with_statistics(const TensorType& x, const Shape& statistics);

/// The inputs of a backward operator: x, gamma, mean, variance, dy.
Tensors norm_backward_inputs(const Backward& pass, const Tensor& mean, const Tensor& variance);

/// The outputs for those inputs: the gradients of x, gamma and beta.
Types norm_gradient_types(const Types& inputs);

/// How one set is brought to mean 0 and variance 1.
struct Standardizer {
  double mean = 0;
  double scale = 0;
  float mean_error = 0;   ///< How far a kernel's own mean may be off.
  float scale_error = 0;  ///< The same, as a fraction of the scale.

  OPRT_PORTABLE double operator()(double x) const { return (x - mean) * scale; }
};

/// Reads the mean from input `position` and the variance from the next.
template <class Run>
const Standardizer* given_statistics(Run& run, Index sets, std::size_t position, double epsilon) {
  const Reader mean = run.input(position);
  const Reader variance = run.input(position + 1);
  auto* const result = run.template scratch<Standardizer>(sets);
  run.for_each(sets, 20, [=] OPRT_PORTABLE(Index set) {
    result[set] = {mean[set], 1 / std::sqrt(variance[set] + epsilon)};
  });
  return result;
}

/// Those of input 0, which also go to outputs 1 and 2. An empty set has zeros.
template <class Run>
const Standardizer* measured_statistics(Run& run, const NormGeometry& g, double epsilon) {
  const Reader x = run.input();
  const Writer means = run.output(1);
  const Writer variances = run.output(2);
  const Index size = g.set_size();
  const double n = size > 0 ? static_cast<double>(size) : 1;
  auto* const result = run.template scratch<Standardizer>(g.sets());
  // Measured from one of the set's own values, the squares do not cancel, so one pass is enough.
  run.for_each(g.sets(), 10, [=] OPRT_PORTABLE(Index set) {
    result[set] = {size > 0 ? x[g.first_element(set)] : 0};
  });
  const auto add = [=] OPRT_PORTABLE(SumPair & sums, Index i, Index /*channel*/, Index set) {
    const double offset = x[i] - result[set].mean;
    sums.add(offset, offset * offset);
  };
  sum_sets(run, g, add, [=] OPRT_PORTABLE(Index set, const SumPair& sums) {
    const double offset = sums.first.value / n;
    const double mean = result[set].mean + offset;
    const double variance = std::fabs(sums.second.value / n - offset * offset);
    const double mean_error = Sum{mean, std::sqrt(variance + mean * mean), size + 2}.tolerance();
    // A kernel measures from its own mean, or from a running one, and may keep only the scale.
    const double variance_error = Sum{variance, variance, size + 4}.tolerance() +
                                  mean_error * (mean_error + 2 * std::sqrt(variance)) +
                                  12 * unit_roundoff * (variance + epsilon);
    means.set(set, mean, mean_error);
    variances.set(set, variance, variance_error);
    result[set] = {mean, 1 / std::sqrt(variance + epsilon), static_cast<float>(mean_error),
                   static_cast<float>(variance_error / (variance + epsilon))};
  });
  return result;
}

/// Output 0 from the inputs x, gamma and beta.
template <class Run>
void normalize(Run& run, const NormGeometry& g, const Standardizer* statistics) {
  const Reader x = run.input(0);
  const Reader gamma = run.input(1);
  const Reader beta = run.input(2);
  const Writer y = run.output();
  for_each_element(run, g, [=] OPRT_PORTABLE(Index i, Index channel, Index set) {
    const Standardizer& s = statistics[set];
    const double value = x[i];
    const double scale = gamma[channel] * s.scale;
    const double shift = beta[channel];
    const double result = (value - s.mean) * scale + shift;
    if (y.tolerances == nullptr) {
      y.set(i, result);
      return;
    }
    // A kernel may expand to x * scale + (beta - mean * scale), whose terms can cancel.
    const double terms = (std::fabs(value) + std::fabs(s.mean)) * std::fabs(scale);
    const double drift = s.mean_error + (std::fabs(value - s.mean) + s.mean_error) * s.scale_error;
    y.set(i, result, 12 * unit_roundoff * (terms + std::fabs(shift)) + drift * std::fabs(scale));
  });
}

/// What the gradient of x loses by way of its set's mean and variance: offset + slope * z, where z
/// is x standardized.
struct GradientTrend {
  double offset = 0;
  double slope = 0;
  float offset_error = 0;
  float slope_error = 0;

  /// For the sums of a gradient and of its products with z.
  OPRT_PORTABLE static GradientTrend of(const SumPair& sums, double factor) {
    return {sums.first.value * factor, sums.second.value * factor,
            static_cast<float>(error(sums.first) * std::fabs(factor)),
            static_cast<float>(error(sums.second) * std::fabs(factor))};
  }

  /// Each term has been through several roundings, a square root among them.
  OPRT_PORTABLE static double error(const Sum& sum) {
    return sum.tolerance() + 16 * unit_roundoff * sum.magnitude;
  }
};

/// From norm_backward_inputs() to norm_gradient_types(). `measured` says whether the statistics
/// came from x.
template <class Run>
void normalize_backward(Run& run, const NormGeometry& g, double epsilon, bool measured) {
  const Reader x = run.input(0);
  const Reader gamma = run.input(1);
  const Reader dy = run.input(4);
  const Writer dx = run.output(0);
  const Writer dgamma = run.output(1);
  const Writer dbeta = run.output(2);
  const Standardizer* const statistics = given_statistics(run, g.sets(), 2, epsilon);
  auto* const trends = run.template scratch<GradientTrend>(g.sets());
  const double share = 1 / static_cast<double>(g.set_size() > 0 ? g.set_size() : 1);

  const auto add = [=] OPRT_PORTABLE(SumPair & sums, Index i, Index /*channel*/, Index set) {
    const double gradient = dy[i];
    sums.add(gradient, gradient * statistics[set](x[i]));
  };
  sum_channels(run, g, add, [=] OPRT_PORTABLE(Index channel, const SumPair& sums) {
    dbeta.set(channel, sums.first.value, sums.first.tolerance());
    dgamma.set(channel, sums.second.value, GradientTrend::error(sums.second));
    if (g.kind != NormSets::channels) return;
    trends[channel] = measured ? GradientTrend::of(sums, gamma[channel] * share) : GradientTrend{};
  });
  if (g.kind != NormSets::channels) {
    const auto add_scaled = [=] OPRT_PORTABLE(SumPair & sums, Index i, Index channel, Index set) {
      const double gradient = dy[i] * gamma[channel];
      sums.add(gradient, gradient * statistics[set](x[i]));
    };
    sum_sets(run, g, add_scaled, [=] OPRT_PORTABLE(Index set, const SumPair& sums) {
      trends[set] = GradientTrend::of(sums, share);
    });
  }
  for_each_element(run, g, [=] OPRT_PORTABLE(Index i, Index channel, Index set) {
    const Standardizer& s = statistics[set];
    const GradientTrend& trend = trends[set];
    const double direct = dy[i] * gamma[channel];
    const double z = measured ? s(x[i]) : 0;
    const double terms = std::fabs(direct) + std::fabs(trend.slope * s.mean * s.scale);
    const double error =
        16 * unit_roundoff * terms + trend.offset_error + trend.slope_error * std::fabs(z);
    dx.set(i, (direct - trend.offset - trend.slope * z) * s.scale, error * s.scale);
  });
}

}  // namespace oprt::ops
