// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <span>
#include <vector>

#include "graph/executable.h"
#include "oprt/graph.h"

namespace oprt::graph {

/// The values that an int8 or uint8 tensor must hold: from 0, or from -limit, to limit.
struct Span {
  float limit = 0;
  bool is_signed = false;

  DType dtype() const { return is_signed ? DType::int8 : DType::uint8; }
  int steps() const { return is_signed ? 127 : 255; }
  /// What one step is worth. Never 0.
  float scale() const;
};

/// Runs `batches`, and gives a Span for each value of the program. Only those `wanted` are
/// measured. Throws Error if there is no batch, or a value is not finite.
std::vector<Span> calibrate(const Executable& executable, const std::vector<bool>& wanted,
                            const std::vector<Tensors>& batches, Calibration method);

/// How many of the first bins of a histogram of magnitudes to keep: the number at which `levels`
/// equal steps, with all beyond clipped, diverge least from it (Kullback and Leibler).
std::size_t bins_to_keep(std::span<const double> histogram, std::size_t levels);

}  // namespace oprt::graph
