// SPDX-License-Identifier: Apache-2.0
#include "backends/cuda/gemm.h"

#include "dispatch/kernel_set.h"
#include "testing/examples.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

Index position(const cuda::Gemm::Matrices& x, Index matrix, Index row, Index column) {
  return x.start + matrix * x.stride +
         (x.transpose ? column + row * x.leading : row + column * x.leading);
}

/// With BLAS's definition of the product in the place of cuBLAS.
bool multiply_on_host(const ops::Matmul& op, const Call& call) {
  const std::span<float> c = call.output();
  for (const cuda::Gemm& p : cuda::plan_products(op.geometry(call))) {
    for (Index e = 0; e < p.count * p.m * p.n; ++e) {
      const Index matrix = e / p.m / p.n;
      const Index i = e % p.m;
      const Index j = e / p.m % p.n;
      float& sum = c[position(p.c, matrix, i, j)] = 0;
      for (Index l = 0; l < p.k; ++l) {
        sum +=
            call.input(1)[position(p.a, matrix, i, l)] * call.input(0)[position(p.b, matrix, l, j)];
      }
    }
  }
  return true;
}

TEST(CublasArguments, GiveEveryMatrixProductAndItsGradients) {
  const KernelSet kernels{Backend::cuda, {kernel<ops::Matmul, multiply_on_host>()}};
  const DispatchScope scope({.kernels = &kernels, .debug_check = true});
  Random random(test_seed());
  for (const OperatorExamples& examples : catalogue()) {
    for (int round = 0; round < 50 && examples.name.starts_with("matmul"); ++round) {
      run_both_ways(examples.draw(Draw(random)), random);
    }
  }
  wait_all();
  EXPECT_GE(kernels.compared, 100);
}

}  // namespace
}  // namespace oprt::test
