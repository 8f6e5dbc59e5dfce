// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "ops/matmul.h"

namespace oprt::ops {

/// Inputs: x, weight, and perhaps a bias. Its gradients are Matmuls.
class FullyConnected final : public Operator {
 public:
  explicit FullyConnected(const FullyConnectedOptions& options)
      : Operator("fully_connected"), options_(options) {}

  /// One matrix: x is (rows, terms), and the weight (columns, terms).
  static MatmulGeometry geometry(const Call& call);

  std::string attributes() const override;
  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;
  Tensors backward(const Backward& pass) const override;

  template <class Run>
  void compute(Run& run) const {
    sum_products(run, MatrixProduct{geometry(run.call()), run.input(0), run.input(1), run.input(2),
                                    run.output()});
  }

 private:
  FullyConnectedOptions options_;
};

}  // namespace oprt::ops
