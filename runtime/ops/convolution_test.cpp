// SPDX-License-Identifier: Apache-2.0
#include "dispatch/invoke.h"
#include "oprt/ops.h"
#include "ops/convolution_products.h"
#include "testing/assertions.h"
#include "testing/examples.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

struct ConvolutionCase {
  Tensor x;
  Tensor weight;
  Tensor bias;
  ConvolutionOptions options;
};

ConvolutionCase draw_convolution(const Draw& draw, std::size_t rank) {
  const ConvolutionOptions options{.stride = draw.integers(rank, 1, 3),
                                   .padding = draw.integers(rank, 0, 2),
                                   .dilation = draw.integers(rank, 1, 2),
                                   .groups = draw.coin() ? 1 : draw.integer(2, 3),
                                   .padding_end = draw.integers(rank, 0, 2)};
  const Index most = rank == 3 ? 3 : 18 / options.groups;
  const Index depth = draw.integer(1, most);
  std::vector<Index> x{draw.integer(1, 2), depth * options.groups};
  std::vector<Index> weight{draw.integer(1, most) * options.groups, depth};
  for (std::size_t i = 0; i < rank; ++i) {
    weight.push_back(draw.integer(1, 3));
    x.push_back((weight.back() - 1) * options.dilation[i] + draw.integer(1, 5));
  }
  return {draw.tensor(Shape(x)), draw.tensor(Shape(weight)),
          draw.coin() ? draw.tensor({weight[0]}) : Tensor(), options};
}

/// The options that take the responses of `c` back to the shape of its images.
TransposedConvolutionOptions way_back(const ConvolutionCase& c) {
  const ConvolutionOptions& o = c.options;
  TransposedConvolutionOptions back{o.stride, o.padding, o.dilation, o.groups, o.padding_end};
  for (std::size_t i = 0; i < o.stride.size(); ++i) {
    const Index span = (c.weight.shape()[2 + i] - 1) * o.dilation[i] + 1;
    const Index room = c.x.shape()[2 + i] + o.padding[i] + o.padding_end[i] - span;
    back.output_padding.push_back(room % o.stride[i]);
  }
  return back;
}

Tensor bias_among(Inputs x) {
  return x.size() > 2 ? x[2] : Tensor();
}

Example transposed_example(const Draw& draw) {
  const ConvolutionCase c = draw_convolution(draw, draw.integer(1, 3));
  TransposedConvolutionOptions options = way_back(c);
  if (options.dilation[0] > options.stride[0]) options.output_padding[0] = 1;
  const Tensor responses = convolution(blank(c.x.shape(), draw.dtype()), c.weight, {}, c.options);
  const Tensor bias = c.bias.defined() ? draw.tensor({c.x.shape()[1]}) : Tensor();
  return {with_optional({draw.tensor(responses.shape()), c.weight}, bias),
          [=](Inputs x) { return transposed_convolution(x[0], x[1], bias_among(x), options); }};
}

OPERATOR_EXAMPLES() {
  examples.push_back({"convolution",
                      [](const Draw& draw) -> Example {
                        const ConvolutionCase c = draw_convolution(draw, draw.integer(1, 3));
                        return {with_optional({c.x, c.weight}, c.bias), [=](Inputs x) {
                                  return convolution(x[0], x[1], bias_among(x), c.options);
                                }};
                      },
                      []() -> LargeExample {
                        return {{blank({1, 1, huge}), blank({2, 1, 3}), blank({2})},
                                [](Inputs x) { return convolution(x[0], x[1], x[2]); },
                                {{1, 2, huge - 2}}};
                      }});
  examples.push_back({"transposed_convolution", transposed_example, []() -> LargeExample {
                        return {{blank({1, 1, huge}), blank({1, 2, 3})},
                                [](Inputs x) { return transposed_convolution(x[0], x[1]); },
                                {{1, 2, huge + 2}}};
                      }});
}

class Convolution : public OperatorTest {};

/// The definition, one output at a time, sharing no code with the reference.
class Definition {
 public:
  explicit Definition(const ConvolutionCase& c)
      : options_(c.options),
        in_(c.x.shape()),
        filter_(c.weight.shape()),
        x_(c.x.to_vector()),
        weight_(c.weight.to_vector()),
        bias_(c.bias.defined() ? c.bias.to_vector() : std::vector<float>(filter_[0])) {}

  Shape shape() const { return {in_[0], filter_[0], side(0), side(1)}; }

  std::vector<float> values() const {
    std::vector<float> y(shape().elements());
    const std::int64_t width = side(1);
    const std::int64_t area = side(0) * width;
    for (std::int64_t i = 0; i < std::ssize(y); ++i) {
      y[i] = at(i / area / filter_[0], i / area % filter_[0], i % area / width, i % width);
    }
    return y;
  }

 private:
  std::int64_t side(std::size_t axis) const {
    const std::int64_t reach = options_.dilation[axis] * (filter_[axis + 2] - 1) + 1;
    return (in_[axis + 2] + options_.padding[axis] + options_.padding_end[axis] - reach) /
               options_.stride[axis] +
           1;
  }

  float at(std::int64_t n, std::int64_t f, std::int64_t row, std::int64_t column) const {
    const std::int64_t depth = filter_[1];
    const std::int64_t taps = filter_[2] * filter_[3];
    const std::int64_t area = in_[2] * in_[3];
    const std::int64_t first_plane = n * in_[1] + f * options_.groups / filter_[0] * depth;
    double sum = bias_[f];
    for (std::int64_t tap = 0; tap < taps; ++tap) {
      const auto y = source(0, row, tap / filter_[3]);
      const auto x = source(1, column, tap % filter_[3]);
      if (y < 0 || y >= in_[2] || x < 0 || x >= in_[3]) continue;
      const std::int64_t pixel = y * in_[3] + x;
      for (std::int64_t c = 0; c < depth; ++c) {
        sum += x_[(first_plane + c) * area + pixel] * weight_[(f * depth + c) * taps + tap];
      }
    }
    return static_cast<float>(sum);
  }

  std::int64_t source(std::size_t axis, std::int64_t output, std::int64_t tap) const {
    return output * options_.stride[axis] + tap * options_.dilation[axis] - options_.padding[axis];
  }

  ConvolutionOptions options_;
  Shape in_;
  Shape filter_;
  std::vector<float> x_;
  std::vector<float> weight_;
  std::vector<float> bias_;
};

Tensor one_to_nine() {
  return Tensor::from({1, 1, 3, 3}, {1, 2, 3, 4, 5, 6, 7, 8, 9});
}

TEST_F(Convolution, CorrelatesWithoutFlippingTheFilter) {
  const Tensor weight = Tensor::from({1, 1, 2, 2}, {1, 0, 0, 10});
  EXPECT_TRUE(holds(convolution(one_to_nine(), weight), {1, 1, 2, 2}, {51, 62, 84, 95}));
}

TEST_F(Convolution, PadsWithZerosAndStrides) {
  const Tensor y = convolution(one_to_nine(), Tensor::full({1, 1, 3, 3}, 1), Tensor::full({1}, 100),
                               {.stride = {2, 2}, .padding = {1, 1}});
  EXPECT_TRUE(holds(y, {1, 1, 2, 2}, {112, 116, 124, 128}));
}

TEST_F(Convolution, DilationSpreadsTheTaps) {
  const Tensor y =
      convolution(one_to_nine(), Tensor::full({1, 1, 2, 2}, 1), {}, {.dilation = {2, 1}});
  EXPECT_TRUE(holds(y, {1, 1, 1, 2}, {18, 22}));
}

TEST_F(Convolution, GroupsSeeOnlyTheirOwnChannels) {
  const Tensor y = convolution(Tensor::from({1, 2, 1, 1}, {1, 10}),
                               Tensor::from({4, 1, 1, 1}, {1, 2, 3, 4}), {}, {.groups = 2});
  EXPECT_TRUE(holds(y, {1, 4, 1, 1}, {1, 2, 30, 40}));
}

TEST_F(Convolution, MatchesTheDefinitionOnRandomCases) {
  for (int i = 0; i < 25; ++i) {
    const ConvolutionCase c = draw_convolution(Draw(random), 2);
    const Definition expected(c);
    ASSERT_TRUE(holds(convolution(c.x, c.weight, c.bias, c.options), expected.shape(),
                      expected.values(), 1e-4));
  }
}

TEST_F(Convolution, TransposedIsItsAdjoint) {
  for (int i = 0; i < 25; ++i) {
    const ConvolutionCase c = draw_convolution(Draw(random), random.integer(1, 3));
    const Tensor y = convolution(c.x, c.weight, {}, c.options);
    const Tensor probe = random.uniform(y.shape(), -1, 1);
    const Tensor back = transposed_convolution(probe, c.weight, {}, way_back(c));
    ASSERT_EQ(back.shape(), c.x.shape());
    ASSERT_NEAR(sum(y * probe).item(), sum(c.x * back).item(), 1e-3);
  }
}

TEST_F(Convolution, TransposedSpreadsEachPixelOverAWindow) {
  const Tensor y =
      transposed_convolution(Tensor::from({1, 1, 2}, {1, 10}), Tensor::from({1, 1, 3}, {1, 2, 3}),
                             Tensor::full({1}, 100), {.stride = {2}, .output_padding = {1}});
  EXPECT_TRUE(holds(y, {1, 1, 6}, {101, 102, 113, 120, 130, 100}));
  EXPECT_TRUE(
      refuses([] { transposed_convolution(one_to_nine(), one_to_nine(), {}, {.padding = {3, 0}}); },
              {"transposed_convolution: a padding of 6 leaves nothing"}));
}

/// Not a HostRun by type, so that products take the path that a GPU takes.
struct SingleRun : HostRun {
  using HostRun::HostRun;
};

template <class Op>
bool singly(const Op& op, const Call& call) {
  SingleRun run(call);
  op.compute(run);
  return true;
}

TEST(ConvolutionProducts, ComeOutAlikeSinglyAndInTiles) {
  const KernelSet kernels{
      Backend::cuda,
      {kernel<ops::Convolution, singly>(), kernel<ops::TransposedConvolution, singly>(),
       kernel<ops::ConvolutionWeightGradient, singly>()}};
  const DispatchScope scope({.kernels = &kernels, .debug_check = true});
  Random random(test_seed());
  // More filters, positions and terms than one tile has.
  const Example example{{random.uniform({2, 9, 7, 7}), random.uniform({130, 9, 3, 3})},
                        [](Inputs x) { return convolution(x[0], x[1]); }};
  run_both_ways(example, random);
  EXPECT_EQ(kernels.compared, 3);
}

// Equal terms round the same way each time, which is the hardest case for the debug check.
TEST_F(Convolution, SumsThousandsOfEqualTerms) {
  const float value = random.uniform({}, 0.1F, 1).to_vector()[0];
  const Tensor y =
      convolution(Tensor::full({1, 512, 3, 3}, value), Tensor::full({1, 512, 3, 3}, 1));
  EXPECT_TRUE(holds(y, {1, 1, 1, 1}, {4608 * value}, 1));
}

TEST_F(Convolution, RefusesShapesThatDoNotFit) {
  const Tensor x = Tensor::full({1, 4, 5, 5}, 0);
  const auto with = [&](const Shape& weight, const Tensor& bias = {}) {
    return [=] { convolution(x, Tensor::full(weight, 0), bias); };
  };
  EXPECT_TRUE(refuses(with({2, 3, 3, 3}),
                      {"convolution: each filter has 3 channels", "(1, 4, 5, 5), (2, 3, 3, 3)"}));
  EXPECT_TRUE(refuses(with({2, 4, 3}), {"weight is (2, 4, 3)"}));
  EXPECT_TRUE(refuses(with({2, 4, 6, 3}), {"spans 6", "input of 5"}));
  EXPECT_TRUE(refuses(with({2, 4, 0, 3}), {"window (0, 3) must be at least 1"}));
  EXPECT_TRUE(refuses(with({2, 4, 3, 3}, Tensor::full({3}, 0)), {"bias is (3), but must be (2)"}));
  EXPECT_TRUE(refuses([&] { convolution(Tensor::full({4, 5}, 0), x); }, {"input is (4, 5)"}));
}

TEST_F(Convolution, RefusesBadAttributes) {
  const auto with = [](const ConvolutionOptions& options) {
    return [=] { convolution(one_to_nine(), one_to_nine(), {}, options); };
  };
  EXPECT_TRUE(refuses(with({.padding = {1, 1, 1, 1}}), {"padding (1, 1, 1, 1) must have 2"}));
  EXPECT_TRUE(refuses(with({.padding = {-1, 0}}), {"padding (-1, 0) must be at least 0"}));
  EXPECT_TRUE(refuses(with({.stride = {1, 0}}), {"stride (1, 0) must be at least 1"}));
  EXPECT_TRUE(refuses(with({.groups = 0}), {"0 equal groups"}));
  EXPECT_TRUE(refuses(with({.groups = 2}), {"2 equal groups"}));
  EXPECT_TRUE(refuses(with({.padding = {INT64_MAX, 0}}), {"convolution", "overflows 64 bits"}));
  EXPECT_TRUE(refuses(with({.dilation = {1, INT64_MAX}}), {"convolution", "overflows 64 bits"}));
  EXPECT_TRUE(refuses(with({.padding = {1L << 40, 1L << 40}}), {"convolution", "overflows 64"}));
}

}  // namespace
}  // namespace oprt::test
