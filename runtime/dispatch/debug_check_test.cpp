// SPDX-License-Identifier: Apache-2.0
#include <algorithm>
#include <cmath>
#include <limits>

#include "dispatch/dispatch.h"
#include "oprt/ops.h"
#include "ops/binary.h"
#include "ops/convolution.h"
#include "ops/fully_connected.h"
#include "testing/assertions.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();

/// Runs operators on a back end that has one kernel, of the test's choosing.
class DebugCheck : public testing::Test {
 protected:
  template <class Op, bool (*function)(const Op&, const Call&)>
  void use(bool debug_check = true) {
    kernels.kernels = {kernel<Op, function>()};
    scope_.emplace(Dispatch{.kernels = &kernels, .debug_check = debug_check});
  }

  void TearDown() override { wait_all(); }

  KernelSet kernels{.backend = Backend::onednn};
  Random random{test_seed()};

 private:
  std::optional<DispatchScope> scope_;
};

bool wrong_in_two_places(const ops::Convolution& op, const Call& call) {
  op.reference(call);
  call.output()[1] += 0.25F;
  call.output()[7] -= 2;
  return true;
}

Tensor convolve_ones() {
  return convolution(Tensor::full({1, 3, 4, 4}, 1), Tensor::full({2, 3, 3, 3}, 1));
}

/// Adds term after term in float32, which is the least accurate order that a kernel might use.
template <int terms_left_out>
bool sums_in_order(const ops::FullyConnected& /*op*/, const Call& call) {
  const auto x = call.input(0);
  const auto weight = call.input(1);
  const auto y = call.output();
  for (std::size_t unit = 0; unit < y.size(); ++unit) {
    y[unit] = 0;
    for (std::size_t i = terms_left_out; i < x.size(); ++i) {
      y[unit] += x[i] * weight[unit * x.size() + i];
    }
  }
  return true;
}

bool correct(const ops::Binary& op, const Call& call) {
  op.reference(call);
  return true;
}

bool gives_one(const ops::Binary& /*op*/, const Call& call) {
  std::ranges::fill(call.output(), 1);
  return true;
}

bool writes_nothing(const ops::Binary& /*op*/, const Call& /*call*/) {
  return true;
}

void add_scalars(float a, float b) {
  add(Tensor::full({}, a), Tensor::full({}, b)).wait();
}

TEST_F(DebugCheck, NamesTheOperatorShapesWorstElementAndBothValues) {
  use<ops::Convolution, wrong_in_two_places>();
  const Tensor y = convolve_ones();
  EXPECT_TRUE(fails_with(
      [&] { y.wait(); },
      {"convolution: onednn differs from the reference in 2 of 8 elements", "output (1, 2, 2, 2)",
       "worst at (0, 1, 1, 1): onednn 25, reference 27", "inputs (1, 3, 4, 4), (2, 3, 3, 3)"}));
}

TEST_F(DebugCheck, BlamesTheWrongOperatorAndNotTheOneThatWasRead) {
  use<ops::Convolution, wrong_in_two_places>();
  const Tensor y = softmax(activation(convolve_ones(), ActivationKind::relu));
  EXPECT_TRUE(fails_with([&] { y.wait(); }, {"convolution: onednn differs"}));
}

TEST_F(DebugCheck, ComparesNothingWhenOff) {
  use<ops::Convolution, wrong_in_two_places>(false);
  EXPECT_EQ(convolve_ones().to_vector()[7], 25);
  EXPECT_EQ(kernels.compared, 0);
}

TEST_F(DebugCheck, PassesACorrectSumOfAnyLengthAndScale) {
  use<ops::FullyConnected, sums_in_order<0>>();
  for (const std::int64_t length : {1, 3, 100, 4608, 100'000}) {
    for (const float scale : {1e-6F, 1.0F, 1e6F}) {
      const Tensor x = random.uniform({1, length}, -scale, scale);
      fully_connected(x, random.uniform({2, length}, -1, 1));
      fully_connected(Tensor::full({1, length}, 0.1F * scale), Tensor::full({1, length}, 0.7F));
    }
  }
  EXPECT_NO_THROW(wait_all());
  EXPECT_EQ(kernels.compared, 30);
}

TEST_F(DebugCheck, CatchesOneMissingTermInThousandsAtAnyScale) {
  use<ops::FullyConnected, sums_in_order<1>>();
  for (const float scale : {1e-6F, 1.0F, 1e6F}) {
    const Tensor y = fully_connected(random.uniform({1, 4608}, scale / 2, scale),
                                     random.uniform({16, 4608}, -1, 1));
    EXPECT_TRUE(fails_with([&] { y.wait(); }, {"fully_connected: onednn differs"})) << scale;
  }
}

TEST_F(DebugCheck, NeverPassesNaNEvenOnBothSides) {
  use<ops::Binary, correct>();
  EXPECT_TRUE(fails_with([] { add_scalars(std::nanf(""), 1); }, {"onednn nan, reference nan"}));
}

TEST_F(DebugCheck, CatchesAKernelThatHidesNaNOrInfinity) {
  use<ops::Binary, gives_one>();
  EXPECT_TRUE(fails_with([] { add_scalars(std::nanf(""), 1); }, {"onednn 1, reference nan"}));
  EXPECT_TRUE(fails_with([] { add_scalars(infinity, 1); }, {"onednn 1, reference inf"}));
}

TEST_F(DebugCheck, PassesAnInfinityThatMatches) {
  use<ops::Binary, correct>();
  EXPECT_NO_THROW(add_scalars(infinity, 1));
}

TEST_F(DebugCheck, CatchesAnElementThatWasNeverWritten) {
  use<ops::Binary, writes_nothing>();
  EXPECT_TRUE(fails_with([] { add_scalars(0, 0); }, {"onednn nan, reference 0"}));
}

}  // namespace
}  // namespace oprt::test
