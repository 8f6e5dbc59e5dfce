// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/bench/cases.h"
#include "cli/bench/timing.h"

namespace oprt::cli {

/// Forward, as in training, and backward.
std::vector<Timing> time_operator(const BenchCase& c, DType dtype, const TimingOptions& options);

/// One addition of single numbers, in a long stream of them.
Timing time_engine(const TimingOptions& options);

struct ModelOptions {
  std::int64_t batch = 0;      ///< For a first axis that the model leaves open. 0 if not given.
  std::optional<Shape> shape;  ///< Of the first input.
  bool int8 = false;
};

/// Inference by a fused Graph of an ONNX file, on random inputs.
Timing time_model(const std::string& path, const ModelOptions& model, const TimingOptions& options);

}  // namespace oprt::cli
