// SPDX-License-Identifier: Apache-2.0
#include "ops/concatenate.h"

#include <algorithm>

#include "backends/onednn/cache.h"
#include "backends/onednn/guards.h"
#include "backends/onednn/kernels.h"

namespace oprt::onednn {
namespace {

bool has_channels_last(const TensorDataPtr& tensor) {
  const FormatPtr format = written_format(*tensor);
  return format && format->is_channels_last();
}

}  // namespace

bool concatenate(const ops::Concatenate& op, const Call& call) {
  // Beyond that, the roles of the sources would run into those of other arguments.
  constexpr std::size_t most_sources = DNNL_ARG_MULTIPLE_DST - DNNL_ARG_MULTIPLE_SRC;
  if (!takes_floats_or_bytes(call) || call.inputs.size() > most_sources) return false;
  const bool packed = std::ranges::any_of(call.inputs, has_channels_last);
  const PlanPtr plan = cached(Key("concatenate", call, op.axis(), packed), [&] {
    const auto desc_of = [&](const TensorDataPtr& x) {
      if (packed) return channels_last(x->shape, x->dtype);
      const ops::AxisSplit split = ops::split_at(x->shape, op.axis());
      return row_major({split.outer, split.length * split.inner}, x->dtype);
    };
    std::vector<Desc> sources(call.inputs.size());
    std::ranges::transform(call.inputs, sources.begin(), desc_of);
    const auto rank = static_cast<Index>(call.output_shape().rank());
    const auto axis = static_cast<int>((op.axis() + rank) % rank);
    return choose_concat(sources, desc_of(call.outputs[0]), packed ? axis : 1);
  });
  if (!plan) return false;
  std::vector<Argument> arguments;
  arguments.reserve(call.inputs.size() + 1);
  int role = DNNL_ARG_MULTIPLE_SRC;
  for (const TensorDataPtr& x : call.inputs) arguments.push_back(plan->read(role++, *x));
  arguments.push_back(plan->write(DNNL_ARG_DST, *call.outputs[0]));
  plan->run(arguments);
  return true;
}

}  // namespace oprt::onednn
