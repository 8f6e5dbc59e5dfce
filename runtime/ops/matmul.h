// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <optional>

#include "dispatch/operator.h"
#include "oprt/ops/product.h"
#include "ops/products.h"
#include "ops/strides.h"

namespace oprt::ops {

/// Each of `matrices` results (rows, columns) is a matrix of a (rows, terms) times one of b
/// (terms, columns). A factor that is transposed is stored the other way round.
struct MatmulGeometry : ProductSize {
  bool transpose_a = false;
  bool transpose_b = false;
  Strides a_matrix{};  ///< From the number of a result to that of its factor in a.
  Strides b_matrix{};
};

/// See products.h.
struct MatrixProduct {
  MatmulGeometry g;
  Reader a;
  Reader b;
  Reader bias;  ///< For each column, or null.
  Writer y;

  struct Line {
    Index factor;  ///< Where it starts in a or b.
    Index result;
  };

  OPRT_PORTABLE ProductSize size() const { return {g.matrices, g.rows, g.columns, g.terms}; }
  OPRT_PORTABLE Line row(Index matrix, Index i) const {
    return {g.a_matrix(matrix) * g.rows * g.terms + i * (g.transpose_a ? 1 : g.terms),
            (matrix * g.rows + i) * g.columns};
  }
  OPRT_PORTABLE Line column(Index matrix, Index j) const {
    return {g.b_matrix(matrix) * g.terms * g.columns + j * (g.transpose_b ? g.terms : 1), j};
  }
  OPRT_PORTABLE static Index term(Index k) { return k; }
  OPRT_PORTABLE double left(const Line& r, Index k) const {
    return a[r.factor + k * (g.transpose_a ? g.rows : 1)];
  }
  OPRT_PORTABLE double right(Index k, const Line& c) const {
    return b[c.factor + k * (g.transpose_b ? 1 : g.columns)];
  }
  OPRT_PORTABLE void finish(const Line& r, const Line& c, Sum sum) const {
    if (bias) sum.add(bias[c.result]);
    y.set(r.result + c.result, sum.value, y.tolerances ? sum.tolerance() : 0);
  }
};

/// A factor's elements, counted as having this shape of two axes or more. It saves a reshape.
struct Factor {
  Shape shape;
  bool transpose = false;
};

class Matmul final : public Operator {
 public:
  /// `result`, if given, is another shape for the same elements.
  Matmul(const Factor& a, const Factor& b, const std::optional<Shape>& result)
      : Operator("matmul"), a_(a), b_(b), result_(result) {}

  const Factor& a() const { return a_; }
  const Factor& b() const { return b_; }
  MatmulGeometry geometry(const Call& call) const;
  /// That of the result, before it is given another.
  Shape product_shape() const;

  std::string attributes() const override;
  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;
  Tensors backward(const Backward& pass) const override;

  template <class Run>
  void compute(Run& run) const {
    sum_products(run,
                 MatrixProduct{geometry(run.call()), run.input(0), run.input(1), {}, run.output()});
  }

 private:
  Factor a_;
  Factor b_;
  std::optional<Shape> result_;
};

}  // namespace oprt::ops
