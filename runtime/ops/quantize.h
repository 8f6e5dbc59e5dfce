// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "dispatch/host_run.h"
#include "dispatch/operator.h"

namespace oprt::ops {

/// To the nearest integer, halves to even. Writer::set then saturates.
OPRT_PORTABLE inline double round_to_step(double value) {
  return std::nearbyint(value);
}

/// Multiplies by `factor` on the way between float32 and int8 or uint8, in either direction.
class Rescale final : public Operator {
 public:
  Rescale(float factor, DType output)
      : Operator(is_floating(output) ? "dequantize" : "quantize"),
        factor_(factor),
        output_(output) {}

  float factor() const { return factor_; }

  std::string attributes() const override;
  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;

  template <class Run>
  void compute(Run& run) const {
    const double by = factor_;
    const bool to_integer = !is_floating(output_);
    const Reader x = run.input();
    const Writer y = run.output();
    run.for_each(run.call().output_shape().elements(), 2, [=] OPRT_PORTABLE(Index i) {
      // Rounded to float32 first, as a kernel's product is, so that both meet the same halves.
      const double value = static_cast<float>(x[i] * by);
      y.set(i, to_integer ? round_to_step(value) : value);
    });
  }

 private:
  float factor_;
  DType output_;
};

}  // namespace oprt::ops
