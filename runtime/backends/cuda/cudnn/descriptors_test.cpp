// SPDX-License-Identifier: Apache-2.0
#include "backends/cuda/cudnn/descriptors.h"

#include "dispatch/kernel_set.h"
#include "testing/assertions.h"
#include "testing/examples.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

using namespace oprt::cudnn;
using Lengths = std::array<int, 5>;

int axes_of(const ops::Windows& g) {
  return g.rank == 3 ? 5 : 4;
}

void expect_shape(const Lengths& actual, const ops::Windows& g, const Call& call) {
  std::vector<Index> lengths(actual.begin(), actual.begin() + axes_of(g));
  if (g.rank == 1) {
    EXPECT_EQ(lengths[2], 1);
    lengths.erase(lengths.begin() + 2);
  }
  EXPECT_EQ(Shape(lengths), call.output_shape());
}

bool compare_shapes(const ops::Convolution& op, const Call& call) {
  const ops::ConvolutionGeometry g = op.geometry(call);
  const ConvolutionDescriptor convolution = describe_convolution(g);
  if (!convolution) return false;
  Lengths y{};
  EXPECT_EQ(cudnnGetConvolutionNdForwardOutputDim(convolution.get(), describe_images(g).get(),
                                                  describe_filter(g).get(), axes_of(g), y.data()),
            CUDNN_STATUS_SUCCESS);
  expect_shape(y, g, call);
  op.reference(call);
  return true;
}

bool compare_shapes(const ops::Pooling& op, const Call& call) {
  const ops::PoolingGeometry g = op.geometry(call);
  const PoolingDescriptor pooling = describe_pooling(g);
  if (!pooling) return false;
  Lengths y{};
  EXPECT_EQ(cudnnGetPoolingNdForwardOutputDim(pooling.get(), describe_images(g).get(), axes_of(g),
                                              y.data()),
            CUDNN_STATUS_SUCCESS);
  expect_shape(y, g, call);
  op.reference(call);
  return true;
}

/// Gives how many of the examples cuDNN could describe.
template <class Op>
Index compare_examples(std::string_view name) {
  const KernelSet kernels{Backend::cuda, {kernel<Op, compare_shapes>()}};
  const DispatchScope scope({.kernels = &kernels});
  Random random(test_seed());
  for (const OperatorExamples& examples : catalogue()) {
    for (int round = 0; round < 400 && examples.name.starts_with(name); ++round) {
      const Example example = examples.draw(Draw(random));
      example.call(example.inputs);
    }
  }
  wait_all();
  return kernels.ran;
}

TEST(CudnnDescriptors, GiveTheOutputShapesOfOurRules) {
  EXPECT_GT(compare_examples<ops::Convolution>("convolution"), 10);
  EXPECT_GT(compare_examples<ops::Pooling>("pooling"), 10);
}

TEST(CudnnDescriptors, TakeEveryKindOfRnn) {
  for (const RnnKind kind : {RnnKind::relu, RnnKind::tanh, RnnKind::lstm, RnnKind::gru}) {
    const auto g = ops::RnnGeometry::of({3, 2, 5}, {kind, 4, 2, true});
    EXPECT_TRUE(describe_rnn(g, blank_dropout()));
    EXPECT_TRUE(describe_sequences(g, g.width()));
  }
}

TEST(CudnnDescriptors, AreNullForWhatCudnnLacks) {
  EXPECT_TRUE(describe_lrn({.size = 16}));
  EXPECT_FALSE(describe_lrn({.size = 17}));
  EXPECT_FALSE(describe_lrn({.size = 3, .k = 0}));
  EXPECT_TRUE(describe_activation({ops::UnaryFunction::Kind::elu, 0.5}));
  EXPECT_FALSE(describe_activation({ops::UnaryFunction::Kind::erf}));
}

TEST(CudnnDescriptors, RefuseALengthRatherThanCutItTo32Bits) {
  EXPECT_TRUE(
      fails_with([] { describe_tensor({1, huge, 1, 1}); }, {"4300000000 is too large for cuDNN"}));
}

}  // namespace
}  // namespace oprt::test
