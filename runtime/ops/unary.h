// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "dispatch/host_run.h"
#include "dispatch/operator.h"
#include "ops/unary_function.h"
#include "ops/wrapping.h"

namespace oprt::ops {

/// Applies a UnaryFunction to each element.
class Unary final : public Operator {
 public:
  using Kind = UnaryFunction::Kind;

  explicit Unary(const UnaryFunction& function) : Operator(function.name()), function_(function) {}

  const UnaryFunction& function() const { return function_; }

  std::string attributes() const override { return function_.attributes(); }
  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;
  Tensors backward(const Backward& pass) const override;

  template <class Run>
  void compute(Run& run) const {
    const UnaryFunction f = function_;
    const Index count = run.call().output_shape().elements();
    const Reader x = run.input();
    const Writer y = run.output();
    if (y.dtype == DType::float32 && y.tolerances == nullptr) {
      if (f.kind == Kind::relu) return compute_floats<Kind::relu>(run, x, y);
      if (f.kind == Kind::linear) return compute_floats<Kind::linear>(run, x, y);
      if (f.kind == Kind::square) return compute_floats<Kind::square>(run, x, y);
      if (f.kind == Kind::sqrt) return compute_floats<Kind::sqrt>(run, x, y);
    }
    // A clip must saturate to a narrow type, not wrap; double holds such a type exactly.
    if (f.kind == Kind::clip ? y.dtype == DType::int64 : !is_floating(y.dtype)) {
      run.for_each(count, 4,
                   [=] OPRT_PORTABLE(Index i) { y.set_integer(i, of_integer(f, x.integer(i))); });
      return;
    }
    run.for_each(count, 20, [=] OPRT_PORTABLE(Index i) {
      y.set(i, f.value(x[i]), y.tolerances ? f.tolerance(x[i]) : 0);
    });
  }

  /// For the functions that training spends its time in: no choice of kind or type in the loop.
  template <Kind kind, class Run>
  void compute_floats(Run& run, const Reader& input, const Writer& output) const {
    const double alpha = function_.alpha;
    const double beta = function_.beta;
    const auto* const x = static_cast<const float*>(input.data);
    auto* const y = static_cast<float*>(output.data);
    run.for_each(run.call().output_shape().elements(), 1, [=] OPRT_PORTABLE(Index i) {
      y[i] = static_cast<float>(UnaryFunction{kind, alpha, beta}.at(x[i]).value);
    });
  }

  /// For the kinds that infer() allows on integers.
  OPRT_PORTABLE static std::int64_t of_integer(const UnaryFunction& f, std::int64_t x) {
    switch (f.kind) {
      case Kind::negative:
        return wrapping::negative(x);
      case Kind::abs:
        return x < 0 ? wrapping::negative(x) : x;
      case Kind::sign:
        return std::clamp<std::int64_t>(x, -1, 1);
      case Kind::square:
        return wrapping::multiply(x, x);
      case Kind::relu:
        return x < 0 ? 0 : x;
      case Kind::clip:
        return std::min(std::max(x, element::truncate(f.alpha, INT64_MIN, INT64_MAX)),
                        element::truncate(f.beta, INT64_MIN, INT64_MAX));
      default:
        return x;
    }
  }

 private:
  UnaryFunction function_;
};

/// Inputs: the input of Unary, and the gradient of its output.
class UnaryBackward final : public Operator {
 public:
  using Kind = UnaryFunction::Kind;

  explicit UnaryBackward(const UnaryFunction& function)
      : Operator(function.name(true)), function_(function) {}

  const UnaryFunction& function() const { return function_; }

  std::string attributes() const override { return function_.attributes(); }
  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;

  template <class Run>
  void compute(Run& run) const {
    const UnaryFunction f = function_;
    const Index count = run.call().output_shape().elements();
    const Reader x = run.input(0);
    const Reader dy = run.input(1);
    const Writer dx = run.output();
    if (f.kind == Kind::relu) {
      run.for_each(count, 2, [=] OPRT_PORTABLE(Index i) {
        // An index rather than a branch, which would be mispredicted half the time.
        const std::array<double, 2> choices{0, dy[i]};
        dx.set(i, choices[x[i] > 0 ? 1 : 0]);
      });
      return;
    }
    run.for_each(count, 20, [=] OPRT_PORTABLE(Index i) {
      // Where the function is flat, even an infinite gradient stops.
      const double slope = f.derivative(x[i]);
      dx.set(i, slope == 0 ? 0 : slope * dy[i],
             dx.tolerances ? f.derivative_tolerance(x[i]) * std::fabs(dy[i]) : 0);
    });
  }

 private:
  UnaryFunction function_;
};

Tensor unary(const Tensor& x, const UnaryFunction& function);

}  // namespace oprt::ops
