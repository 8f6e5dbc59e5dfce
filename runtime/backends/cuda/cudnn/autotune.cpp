// SPDX-License-Identifier: Apache-2.0
#include "backends/cuda/cudnn/autotune.h"

#include <algorithm>

namespace oprt::cudnn {

Autotuner::Autotuner(const Environment& environment) {
  const auto mode =
      environment.number({"OPRT_CUDNN_AUTOTUNE", "MXNET_CUDNN_AUTOTUNE_DEFAULT"}, 0, 2).value_or(1);
  const auto mebibytes = environment.number({"OPRT_CUDNN_WORKSPACE"}, 0, 1U << 20U).value_or(1024);
  times_ = mode != 0;
  workspace_limit_ = mode == 2 ? SIZE_MAX : mebibytes << 20U;
}

std::optional<Algorithm> Autotuner::choose(ConvolutionPass pass, const ops::ConvolutionGeometry& g,
                                           Search search) {
  std::vector<Index> key{
      static_cast<Index>(pass), g.batch, g.channels, g.filters, g.groups, g.rank};
  for (const ops::Slide& s : {g.depth, g.rows, g.columns}) {
    key.insert(key.end(), {s.input, s.window, s.stride, s.padding, s.dilation});
  }
  const std::scoped_lock lock(mutex_);
  if (const auto known = chosen_.find(key); known != chosen_.end()) return known->second;
  const std::vector<Algorithm> found = search(times_);
  const auto best = std::ranges::find_if(
      found, [this](const Algorithm& one) { return one.workspace <= workspace_limit_; });
  return chosen_[key] = best == found.end() ? std::nullopt : std::optional(*best);
}

}  // namespace oprt::cudnn
