// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <utility>

#include "dispatch/host_run.h"
#include "dispatch/operator.h"
#include "ops/rounding.h"
#include "ops/windows.h"

namespace oprt::ops {

/// What im2col and col2im share.
class PatchAttributes : public Operator {
 public:
  PatchAttributes(std::string_view name, PatchOptions options)
      : Operator(name), options_(std::move(options)) {}

  const PatchOptions& options() const { return options_; }
  Windows geometry(const Shape& images) const;
  std::string attributes() const override;

 private:
  PatchOptions options_;
};

class Im2col final : public PatchAttributes {
 public:
  explicit Im2col(PatchOptions options) : PatchAttributes("im2col", std::move(options)) {}

  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;
  Tensors backward(const Backward& pass) const override;

  template <class Run>
  void compute(Run& run) const {
    const Windows g = geometry(run.call().input_shape());
    const Reader x = run.input();
    const Writer y = run.output();
    run.for_each(run.call().output_shape().elements(), 30, [=] OPRT_PORTABLE(Index i) {
      const Index line = i / g.output_area();
      const Index pixel =
          g.source(g.output_point(i % g.output_area()), g.tap_point(line % g.taps()));
      y.set(i, pixel < 0 ? 0 : x[line / g.taps() * g.input_area() + pixel]);
    });
  }
};

class Col2im final : public PatchAttributes {
 public:
  Col2im(PerAxis size, PatchOptions options)
      : PatchAttributes("col2im", std::move(options)), size_(std::move(size)) {}

  std::string attributes() const override;
  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;
  Tensors backward(const Backward& pass) const override;

  template <class Run>
  void compute(Run& run) const {
    const Windows g = geometry(run.call().output_shape());
    const Reader columns = run.input();
    const Writer y = run.output();
    run.for_each(run.call().output_shape().elements(), 8 * g.taps(), [=] OPRT_PORTABLE(Index i) {
      const Index first_line = i / g.input_area() * g.taps();
      Sum sum;
      g.for_each_reader(i % g.input_area(), [&](Index tap, Index position) {
        sum.add(columns[(first_line + tap) * g.output_area() + position]);
      });
      y.set(i, sum.value, y.tolerances ? sum.tolerance() : 0);
    });
  }

 private:
  PerAxis size_;
};

}  // namespace oprt::ops
