// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "dispatch/host_run.h"
#include "dispatch/operator.h"

namespace oprt::ops {

/// Its input gives only the shape and the type.
class FullLike final : public Operator {
 public:
  explicit FullLike(double value) : Operator("full_like"), value_(value) {}

  std::string attributes() const override;
  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;
  bool stops_gradient() const override { return true; }

  template <class Run>
  void compute(Run& run) const {
    const double value = value_;
    const Writer y = run.output();
    run.for_each(run.call().output_shape().elements(), 1,
                 [=] OPRT_PORTABLE(Index i) { y.set(i, value); });
  }

 private:
  double value_;
};

}  // namespace oprt::ops
