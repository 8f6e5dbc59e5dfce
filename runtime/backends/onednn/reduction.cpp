// SPDX-License-Identifier: Apache-2.0
#include <algorithm>
#include <utility>

#include "backends/onednn/cache.h"
#include "backends/onednn/guards.h"
#include "backends/onednn/kernels.h"
#include "ops/axis_split.h"
#include "ops/reduce.h"

// oneDNN is quick only at reducing the innermost elements. So the axes are taken in the order of
// memory, each stretch of reduced ones in a step of its own, and a sum over outer ones is a product
// with a row of ones.

namespace oprt::onednn {
namespace {

using ops::ReduceKind;

/// A longer float32 sum would lose too many digits.
constexpr Index longest_stretch = Index{1} << 20U;

/// Undefined for a product too, whose partial results could overflow.
dnnl_alg_kind_t algorithm_of(ReduceKind kind) {
  if (kind == ReduceKind::sum || kind == ReduceKind::mean) return dnnl_reduction_sum;
  if (kind == ReduceKind::max) return dnnl_reduction_max;
  return kind == ReduceKind::min ? dnnl_reduction_min : dnnl_alg_kind_undef;
}

/// The format of `x` if its channels are last, and reducing it so leaves a row-major result.
FormatPtr usable_format(TensorData& x, ops::AxisSet reduced) {
  FormatPtr format = written_format(x);
  if (!format || !format->is_channels_last()) return nullptr;
  return reduced[1] || (reduced >> 2U).count() == x.shape.rank() - 2 ? format : nullptr;
}

/// The steps, innermost first. Each reduces the middle axis of what the one before left.
const std::vector<ops::AxisSplit>& steps_for(const Shape& shape, ops::AxisSet reduced,
                                             bool channels_last) {
  thread_local std::vector<ops::AxisSplit> steps;  // So that it is allocated once.
  steps.clear();
  Index outer = shape.elements();
  Index inner = 1;
  for (std::size_t place = shape.rank(); place-- > 0;) {
    std::size_t axis = place;
    if (channels_last && place > 0) axis = place + 1 == shape.rank() ? 1 : place + 1;
    const Index length = shape[axis];
    outer /= length;
    if (!reduced[axis] || length == 1) {
      inner *= length;
    } else if (!steps.empty() && steps.back().inner == inner) {
      steps.back() = {outer, steps.back().length * length, inner};
    } else {
      steps.push_back({outer, length, inner});
    }
  }
  return steps;
}

bool sum_by_product(const ops::AxisSplit& g, const void* source, void* result) {
  const Shape shape{g.outer, g.length, g.inner};
  const PlanPtr plan = cached(Key("sum", shape), [&] {
    return choose_matmul(
        {row_major({1, 1, g.length}), row_major(shape), nullptr, row_major({g.outer, 1, g.inner})});
  });
  if (!plan) return false;
  const Block ones(g.length * sizeof(float));
  std::fill_n(ones.get<float>(), g.length, 1.F);
  plan->run({{DNNL_ARG_SRC, ones.get()}, {DNNL_ARG_WEIGHTS, source}, {DNNL_ARG_DST, result}});
  return true;
}

bool run_step(dnnl_alg_kind_t algorithm, const ops::AxisSplit& g, const void* source,
              void* result) {
  if (g.length > longest_stretch) return false;
  if (g.inner > 1) return algorithm == dnnl_reduction_sum && sum_by_product(g, source, result);
  const PlanPtr plan = cached(Key("reduction", algorithm, g.outer, g.length), [&] {
    return choose_reduction(algorithm, row_major({1, g.outer, g.length}),
                            row_major({1, g.outer, 1}));
  });
  if (!plan) return false;
  plan->run({{DNNL_ARG_SRC, source}, {DNNL_ARG_DST, result}});
  return true;
}

}  // namespace

bool reduce(const ops::Reduce& op, const Call& call) {
  const dnnl_alg_kind_t algorithm = algorithm_of(op.kind());
  TensorData& x = *call.inputs[0];
  if (algorithm == dnnl_alg_kind_undef || !takes_floats(call)) return false;
  if (algorithm != dnnl_reduction_sum && !is_within(x)) return false;
  const ops::AxisSet reduced = op.axes(x.shape);
  const FormatPtr format = usable_format(x, reduced);
  const void* source = format ? read_as(x, format) : x.storage.read_host();
  Block partial;
  for (const ops::AxisSplit& step : steps_for(x.shape, reduced, format != nullptr)) {
    Block next(step.lines() * sizeof(float));
    if (!run_step(algorithm, step, source, next.get())) return false;
    partial = std::move(next);
    source = partial.get();
  }
  const std::span<float> y = call.output();
  const Index terms = x.shape.elements() / std::ssize(y);
  const double divisor = op.kind() == ReduceKind::mean ? static_cast<double>(terms) : 1;
  std::ranges::transform(std::span(static_cast<const float*>(source), y.size()), y.begin(),
                         [divisor](float total) { return static_cast<float>(total / divisor); });
  return true;
}

}  // namespace oprt::onednn
