// SPDX-License-Identifier: Apache-2.0
#include "dispatch/backends.h"
#include "dispatch/invoke.h"
#include "oprt/ops/convolution.h"
#include "options/blas/kernels.h"
#include "testing/examples.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

/// Every kernel is compared with the plain reference, whichever back end is the default.
class Blas : public testing::Test {
 protected:
  /// Runs both ways, and gives the number of kernels that took part.
  Index kernels_in(const Example& example) {
    const AxisGuard counter(*reference_kernels(), true);
    run_both_ways(example, random);
    return counter.compared();
  }

  Random random{test_seed()};
  Draw draw{random};

 private:
  DispatchScope checked_{{.kernels = reference_kernels(), .debug_check = true}};
};

Example convolution_of(std::vector<Tensor> inputs, const ConvolutionOptions& options) {
  return {std::move(inputs), [=](Inputs x) { return convolution(x[0], x[1], {}, options); }};
}

TEST_F(Blas, MatchesTheReferenceOnEachOperatorsExamples) {
  for (const std::string name :
       {"convolution", "transposed_convolution", "matmul", "fully_connected"}) {
    Index kernels = 0;
    for (const OperatorExamples& examples : catalogue()) {
      if (examples.name.substr(0, examples.name.find('/')) != name) continue;
      for (int round = 0; round < 20; ++round) kernels += kernels_in(examples.draw(draw));
    }
    EXPECT_GE(kernels, 20 * 3) << name;
  }
}

TEST_F(Blas, CutsLargeImagesIntoTilesAndBatchesIntoShares) {
  const ConvolutionOptions uneven{
      .stride = {1, 2}, .padding = {2, 1}, .dilation = {2, 1}, .groups = 2, .padding_end = {1, 3}};
  EXPECT_EQ(kernels_in(
                convolution_of({draw.tensor({1, 64, 23, 51}), draw.tensor({4, 32, 3, 5})}, uneven)),
            3);
  EXPECT_EQ(kernels_in(convolution_of({draw.tensor({1, 520, 301}), draw.tensor({2, 520, 1})}, {})),
            3);
  EXPECT_EQ(kernels_in(convolution_of({draw.tensor({19, 3, 5, 6, 7}), draw.tensor({8, 3, 2, 3, 3})},
                                      {.padding = {1, 1, 1}})),
            3);
}

TEST_F(Blas, AppliesTheEpilogueOfAFusedConvolution) {
  using Kind = ops::UnaryFunction::Kind;
  const AxisGuard counter(*reference_kernels(), true);
  const Tensors inputs = {draw.tensor({2, 4, 6, 7}), draw.tensor({6, 2, 3, 3}), draw.tensor({6})};
  const ops::ConvolutionAttributes settings{.steps = {}, .groups = 2};
  for (const Kind kind : {Kind::identity, Kind::relu, Kind::silu}) {
    invoke<ops::FusedConvolution>(inputs, settings, ops::Epilogue{.activation = {kind}}).wait();
    invoke<ops::FusedConvolution>(
        with_optional(inputs, draw.tensor({2, 6, 4, 5})), settings,
        ops::Epilogue{.has_addend = true, .addend_scale = 0.5F, .activation = {kind}})
        .wait();
  }
  EXPECT_EQ(counter.compared(), 6);
}

TEST_F(Blas, TakesWhatAnotherBackEndDeclines) {
  const KernelSet none{.backend = Backend::onednn};
  const DispatchScope scope({.kernels = &none, .debug_check = true});
  EXPECT_EQ(kernels_in(convolution_of({draw.tensor({1, 2, 5}), draw.tensor({3, 2, 2})}, {})), 3);
}

TEST_F(Blas, DeclinesOtherTypesAndSizesPast32Bits) {
  const Draw doubles(random, DType::float64);
  EXPECT_EQ(kernels_in(convolution_of({doubles.tensor({1, 2, 5}), doubles.tensor({3, 2, 2})}, {})),
            0);

  const auto unallocated = [](const Shape& shape) {
    return std::make_shared<TensorData>(shape, DType::float32);
  };
  EXPECT_FALSE(blas::fully_connected(
      ops::FullyConnected({}),
      {{unallocated({1, huge}), unallocated({1, huge})}, {unallocated({1, 1})}}));
  EXPECT_FALSE(blas::convolution(
      ops::Convolution({}),
      {{unallocated({1, huge, 1}), unallocated({1, huge, 1})}, {unallocated({1, 1, 1})}}));
}

}  // namespace
}  // namespace oprt::test
