// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "dispatch/host_run.h"
#include "dispatch/operator.h"
#include "ops/walk.h"

namespace oprt::ops {

/// What a strided copy and its adjoint share. The strides were made for one shape of input.
class StridedAttributes : public Operator {
 public:
  StridedAttributes(std::string_view name, const Shape& from, const Shape& to,
                    const Strides& strides)
      : Operator(name), from_(from), to_(to), strides_(strides) {}

  const Strides& strides() const { return strides_; }

  std::string attributes() const override;
  Types infer(const Types& inputs) const override;

 private:
  Shape from_;
  Shape to_;
  Strides strides_;
};

/// y[i] = x[strides(i)]: transpose, broadcast_to, tile, slice, flip and the pixel shuffles. Only
/// steps of 0 may reach an element twice.
class StridedCopy final : public StridedAttributes {
 public:
  StridedCopy(const Shape& from, const Shape& to, const Strides& strides)
      : StridedAttributes("strided_copy", from, to, strides) {}

  void reference(const Call& call) const override;
  Tensors backward(const Backward& pass) const override;

  template <class Run>
  void compute(Run& run) const {
    copy_from_strides(run, strides(), run.input(), run.output());
  }
};

/// dx[strides(i)] = dy[i], and 0 elsewhere. No step is 0.
class StridedCopyBackward final : public StridedAttributes {
 public:
  StridedCopyBackward(const Shape& from, const Shape& to, const Strides& strides)
      : StridedAttributes("strided_copy_backward", from, to, strides) {}

  void reference(const Call& call) const override;

  template <class Run>
  void compute(Run& run) const {
    const Writer dx = run.output();
    if (const Index count = run.call().output_shape().elements(); strides().count() < count) {
      run.for_each(count, 1, [=] OPRT_PORTABLE(Index i) { dx.set(i, 0); });
    }
    copy_to_strides(run, strides(), run.input(), dx);
  }
};

/// A StridedCopy of `x` into `shape`, or a Reshape if that is all it comes to.
Tensor strided_copy(const Tensor& x, const Shape& shape, const Strides& strides);

}  // namespace oprt::ops
