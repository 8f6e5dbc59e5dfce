// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "dispatch/host_run.h"
#include "dispatch/operator.h"

namespace oprt::ops {

class OneHot final : public Operator {
 public:
  OneHot(Index classes, DType dtype) : Operator("one_hot"), classes_(classes), dtype_(dtype) {}

  std::string attributes() const override;
  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;
  bool stops_gradient() const override { return true; }

  template <class Run>
  void compute(Run& run) const {
    const Index classes = classes_;
    const Index count = run.call().input_shape().elements();
    const Reader indices = run.input();
    const Writer y = run.output();
    run.for_each(count * classes, 1, [=] OPRT_PORTABLE(Index i) { y.set(i, 0); });
    run.for_each(count, 8, [=] OPRT_PORTABLE(Index i) {
      const Index hot = indices.integer(i);
      if (hot >= 0 && hot < classes && !std::isnan(indices[i])) y.set(i * classes + hot, 1);
    });
  }

 private:
  Index classes_;
  DType dtype_;
};

}  // namespace oprt::ops
