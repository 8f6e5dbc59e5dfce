// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "ops/convolution_products.h"
#include "ops/fused_convolution.h"
#include "ops/quantize.h"

namespace oprt::ops {

/// Ends a sum as an Epilogue says.
struct ApplyEpilogue {
  Epilogue epilogue;
  Reader bias;
  Reader scales;  ///< Null for float32.
  Reader addend;
  Writer y;

  OPRT_PORTABLE void operator()(Index filter, Index at, Sum sum) const {
    if (scales) {  // Integer products are summed exactly.
      const double scaled = sum.value * scales[filter];
      sum = {scaled, std::fabs(scaled), 4};
    }
    sum.add(bias[filter]);
    if (addend) sum.add(epilogue.addend_scale * addend[at]);
    const UnaryFunction& f = epilogue.activation;
    const double value = f.value(sum.value);
    double error = y.tolerances ? f.tolerance(sum.value, sum.tolerance()) : 0;
    if (epilogue.output == DType::float32) {
      y.set(at, value, error);
      return;
    }
    const double steps = value / epilogue.output_scale;
    error = error / epilogue.output_scale + 4 * unit_roundoff * std::fabs(steps);
    y.set(at, round_to_step(steps), round_to_step(steps + error) - round_to_step(steps - error));
  }
};

template <class Run>
void FusedConvolution::compute(Run& run) const {
  const Reader x = run.input(0);
  const bool is_scaled = x.dtype != DType::float32;
  const ApplyEpilogue end{epilogue_, run.input(2), is_scaled ? run.input(3) : Reader(),
                          run.input(is_scaled ? 4 : 3), run.output()};
  sum_products(run, ResponseProduct<ApplyEpilogue>{{geometry(run.call()), x}, run.input(1), end});
}

}  // namespace oprt::ops
