// SPDX-License-Identifier: Apache-2.0
#include "backends/cuda/plan.h"
#include "testing/cases.h"
#include "testing/suite.h"

namespace oprt::cuda {
namespace {

Addresses on_host(const Call& call) {
  Addresses at{.inputs = {}, .output = call.output().data()};
  for (std::size_t i = 0; i < call.inputs.size(); ++i) at.inputs.push_back(call.input(i).data());
  return at;
}

// Backwards, since a GPU promises no order.
void launch_on_host(const auto& element) {
  for (std::int64_t index = element.count - 1; index >= 0; --index) element(index);
}

template <class Op>
bool run_on_host(const Op& op, const Call& call) {
  launch_on_host(plan(op, call, on_host(call)));
  return true;
}

/// With BLAS's definition of the product in the place of cuBLAS.
bool multiply_on_host(const ops::FullyConnected& op, const Call& call) {
  const Product p = plan(op, call, on_host(call));
  launch_on_host(p.start);
  for (std::int64_t i = 0; i < p.m; ++i) {
    for (std::int64_t j = 0; j < p.n; ++j) {
      for (std::int64_t l = 0; l < p.k; ++l) {
        p.c[i + j * p.ldc] += p.a[l + i * p.lda] * p.b[l + j * p.ldb];
      }
    }
  }
  return true;
}

template <class... Ops>
std::vector<Kernel> host_kernels() {
  return {kernel<Ops, run_on_host<Ops>>()..., kernel<ops::FullyConnected, multiply_on_host>()};
}

TEST(CudaKernelBodies, MatchTheReferenceWhenRunOnTheHost) {
  static const KernelSet kernels{
      Backend::cuda, host_kernels<ops::Activation, ops::Add, ops::BatchNorm, ops::Convolution,
                                  ops::Pooling, ops::Softmax>()};
  const DispatchScope scope({.kernels = &kernels, .debug_check = true});
  const test::AxisGuard guard(kernels, true);
  Random random(test::test_seed());
  int operators = 0;
  for (int round = 0; round < 50; ++round) operators += test::run_every_operator(random);
  EXPECT_EQ(guard.compared(), operators);
}

}  // namespace
}  // namespace oprt::cuda
