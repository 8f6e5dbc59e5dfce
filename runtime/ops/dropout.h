// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <utility>

#include "dispatch/host_run.h"
#include "dispatch/operator.h"
#include "oprt/ops/activation.h"
#include "ops/rounding.h"
#include "ops/strides.h"

namespace oprt::ops {

/// Which elements survive. Each fate is a hash of the seed and a position, so threads may ask in
/// any order, and backward needs no stored mask.
struct DropoutMask {
  std::uint64_t seed;
  std::uint64_t threshold;  ///< p * 2^32
  double scale;             ///< What survivors are multiplied by.
  Strides fates;            ///< From elements to their fates, which some may share.

  OPRT_PORTABLE bool keeps(Index element) const { return is_lucky(fates(element)); }

  OPRT_PORTABLE bool is_lucky(Index fate) const {
    // MurmurHash3's final mix (Appleby, public domain), of a counter with a large odd step.
    std::uint64_t bits = seed + 0x9e3779b97f4a7c15U * static_cast<std::uint64_t>(fate);
    bits = (bits ^ (bits >> 33U)) * 0xff51afd7ed558ccdU;
    bits = (bits ^ (bits >> 33U)) * 0xc4ceb9fe1a85ec53U;
    return bits >> 32U >= threshold;
  }
};

/// Always drops. Its backward is itself, applied to the gradient.
class Dropout final : public Operator {
 public:
  Dropout(DropoutOptions options, std::uint64_t seed)
      : Operator("dropout"), options_(std::move(options)), seed_(seed) {}

  DropoutMask mask(const Shape& shape) const;

  std::string attributes() const override;
  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;
  Tensors backward(const Backward& pass) const override;

  template <class Run>
  void compute(Run& run) const {
    const DropoutMask m = mask(run.call().input_shape());
    const Reader x = run.input();
    const Writer y = run.output();
    run.for_each(run.call().output_shape().elements(), 10, [=] OPRT_PORTABLE(Index i) {
      const double value = m.keeps(i) ? x[i] * m.scale : 0;
      y.set(i, value, 4 * unit_roundoff * std::fabs(value));
    });
  }

 private:
  DropoutOptions options_;
  std::uint64_t seed_;
};

}  // namespace oprt::ops
