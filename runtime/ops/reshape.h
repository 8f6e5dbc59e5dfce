// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "dispatch/host_run.h"
#include "dispatch/operator.h"

namespace oprt::ops {

/// The same elements in the same order: reshape, flatten, squeeze and unsqueeze.
class Reshape final : public Operator {
 public:
  explicit Reshape(const Shape& shape) : Operator("reshape"), shape_(shape) {}

  std::string attributes() const override;
  Types infer(const Types& inputs) const override;
  /// Takes the storage of an expendable input, and otherwise copies the bytes.
  void reference(const Call& call) const override;
  Tensors backward(const Backward& pass) const override;

  template <class Run>
  void compute(Run& run) const {
    const Reader x = run.input();
    const Writer y = run.output();
    run.for_each(shape_.elements(), 1, [=] OPRT_PORTABLE(Index i) { y.copy(i, x, i); });
  }

 private:
  Shape shape_;
};

}  // namespace oprt::ops
