// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstddef>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "core/environment.h"
#include "core/function_ref.h"
#include "ops/convolution.h"

namespace oprt::cudnn {

/// One of cuDNN's ways to do a convolution.
struct Algorithm {
  int number;
  std::size_t workspace;  ///< In bytes.
};

enum class ConvolutionPass { forward, backward_data, backward_weight };

/// Chooses an algorithm for each convolution, once.
class Autotuner {
 public:
  /// Gives those that work, best first: timed if its argument says so, else by cuDNN's heuristics.
  using Search = FunctionRef<std::vector<Algorithm>(bool)>;

  /// Reads OPRT_CUDNN_AUTOTUNE and OPRT_CUDNN_WORKSPACE. Throws Error for a bad value.
  explicit Autotuner(const Environment& environment);

  /// Nothing if none keeps within the workspace limit.
  std::optional<Algorithm> choose(ConvolutionPass pass, const ops::ConvolutionGeometry& g,
                                  Search search);

 private:
  bool times_;
  std::size_t workspace_limit_;
  std::mutex mutex_;  ///< Held during a search too, so that two do not spoil each other's times.
  std::map<std::vector<Index>, std::optional<Algorithm>> chosen_;
};

}  // namespace oprt::cudnn
