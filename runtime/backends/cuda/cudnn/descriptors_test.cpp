// SPDX-License-Identifier: Apache-2.0
#include "backends/cuda/cudnn/descriptors.h"

#include "testing/assertions.h"
#include "testing/cases.h"
#include "testing/suite.h"

namespace oprt::cuda::cudnn {
namespace {

struct Lengths {
  int n = 0;
  int c = 0;
  int h = 0;
  int w = 0;

  Shape shape() const { return {n, c, h, w}; }
};

TEST(CudnnDescriptors, GiveConvolutionTheOutputShapeOfOurRule) {
  Random random(test::test_seed());
  for (int round = 0; round < 50; ++round) {
    const auto c = test::random_convolution(random);
    const std::vector shapes{c.x.shape(), c.weight.shape()};
    const ops::Convolution op(c.options);
    Lengths y;
    ASSERT_EQ(cudnnGetConvolution2dForwardOutputDim(
                  describe_convolution(op.geometry(shapes[0], shapes[1])).get(),
                  describe_tensor(shapes[0]).get(), describe_filter(shapes[1]).get(), &y.n, &y.c,
                  &y.h, &y.w),
              CUDNN_STATUS_SUCCESS);
    ASSERT_EQ(y.shape(), op.output_shapes(shapes).front()) << op.attributes();
  }
}

TEST(CudnnDescriptors, GivePoolingTheOutputShapeOfOurRule) {
  Random random(test::test_seed());
  for (int round = 0; round < 50; ++round) {
    const auto c = test::random_pooling(random);
    const std::vector shapes{c.x.shape()};
    const ops::Pooling op(c.options);
    Lengths y;
    ASSERT_EQ(
        cudnnGetPooling2dForwardOutputDim(describe_pooling(op.geometry(shapes[0])).get(),
                                          describe_tensor(shapes[0]).get(), &y.n, &y.c, &y.h, &y.w),
        CUDNN_STATUS_SUCCESS);
    ASSERT_EQ(y.shape(), op.output_shapes(shapes).front()) << op.attributes();
  }
}

TEST(CudnnDescriptors, RefuseALengthRatherThanCutItTo32Bits) {
  EXPECT_TRUE(test::fails_with([] { describe_tensor({1, 4'300'000'000, 1, 1}); },
                               {"4300000000 is too large for cuDNN"}));
}

}  // namespace
}  // namespace oprt::cuda::cudnn
