// SPDX-License-Identifier: Apache-2.0
#include "backends/cuda/bodies.h"

#include <set>

#include "dispatch/backends.h"
#include "dispatch/recorder.h"
#include "oprt/oprt.h"
#include "testing/assertions.h"
#include "testing/examples.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

/// Runs on the host what a DeviceRun would launch: backwards, since a GPU promises no order.
struct Rehearsal : HostRun {
  using HostRun::HostRun;

  template <class Body>
  void for_each(Index count, Index /*cost*/, const Body& body) {
    for (Index i = count - 1; i >= 0; --i) body(i);
  }

  static void finish() {}
};

class CudaBodies : public testing::Test {
 protected:
  void SetUp() override { wait_all(); }

  void TearDown() override {
    wait_all();
    EXPECT_GT(kernels.compared, 0);
    EXPECT_EQ(reference_kernels()->ran, left_to_the_host) << "an operator has no CUDA kernel";
  }

  const KernelSet kernels{Backend::cuda, cuda::bodies<Rehearsal>()};
  const DispatchScope scope{{.kernels = &kernels, .debug_check = true}};
  const Index left_to_the_host = reference_kernels()->ran;
  Random random{test_seed()};
};

TEST_F(CudaBodies, CoverEveryOperatorBothWaysAndMatchTheReference) {
  for (const OperatorExamples& examples : catalogue()) {
    const Index before = reference_kernels()->ran;
    EXPECT_NO_THROW(run_both_ways(examples.draw(Draw(random)), random)) << examples.name;
    EXPECT_EQ(reference_kernels()->ran, before) << examples.name;
  }
}

TEST_F(CudaBodies, CoverOptimizersAndQuantizedGraphs) {
  const nn::Sequence network{nn::Convolution(random, 2, 3, {3, 3}), nn::BatchNorm(3), relu};
  const Tensor x = random.uniform({2, 2, 5, 5});
  nn::Sgd sgd(network.trainable());
  nn::Adam adam(network.trainable());
  Tape tape(network.trainable());
  const Gradients gradients = tape.gradients(network(x));
  sgd.step(gradients);
  adam.step(gradients);
  EXPECT_TRUE(near(Graph(network, x).quantize({{x}})(x), network(x), 0.2));
}

}  // namespace
}  // namespace oprt::test
