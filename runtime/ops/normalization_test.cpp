// SPDX-License-Identifier: Apache-2.0
#include "oprt/ops/normalization.h"

#include <limits>

#include "ops/layer_norm.h"
#include "testing/assertions.h"
#include "testing/examples.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

template <class Function, class Options>
ExampleCall affine(Function function, const Options& options) {
  return [=](Inputs x) { return function(x[0], x[1], x[2], options); };
}

std::vector<Tensor> affine_inputs(const Draw& draw, const Shape& shape, Index channels) {
  return {draw.tensor(shape, -1, 3), draw.tensor({channels}), draw.tensor({channels})};
}

template <class Function, class Options>
auto with_huge_channels(Function function, const Options& options) {
  return [=]() -> LargeExample {
    return {
        {blank({1, huge}), blank({huge}), blank({huge})}, affine(function, options), {{1, huge}}};
  };
}

Example draw_layer_norm(const Draw& draw) {
  const Shape shape = draw.shape();
  const Index axis = draw.coin() ? static_cast<Index>(shape.rank()) - 1 : draw.axis(shape);
  return {affine_inputs(draw, shape, shape[axis]),
          affine(layer_norm, LayerNormOptions{.axis = axis, .epsilon = 1e-4F})};
}

Example draw_instance_norm(const Draw& draw) {
  const Shape shape = draw.shape(3, 5);
  return {affine_inputs(draw, shape, shape[1]), affine(instance_norm, InstanceNormOptions{})};
}

Example draw_group_norm(const Draw& draw) {
  const Index groups = draw.integer(1, 4);
  const Shape shape{draw.integer(1, 3), groups * draw.integer(1, 5), draw.integer(1, 4), 3};
  return {affine_inputs(draw, shape, draw.coin() ? groups : shape[1]),
          affine(group_norm, GroupNormOptions{.groups = groups})};
}

Example draw_l2(const Draw& draw) {
  const L2NormalizationOptions options{.mode = draw.up_to(L2Mode::spatial), .epsilon = 1e-3F};
  return {{draw.tensor(draw.shape(2, 4))},
          [=](Inputs x) { return l2_normalization(x[0], options); }};
}

Example draw_lrn(const Draw& draw) {
  const LrnOptions options{.size = draw.integer(1, 7),
                           .alpha = draw.number(0, 2),
                           .beta = draw.coin() ? 0.75F : draw.number(0, 2),
                           .k = draw.number(0.5, 2)};
  return {{draw.tensor(draw.shape(2, 4), -3, 3)}, [=](Inputs x) { return lrn(x[0], options); }};
}

OPERATOR_EXAMPLES() {
  examples.push_back(
      {"layer_norm", draw_layer_norm, with_huge_channels(layer_norm, LayerNormOptions{})});
  examples.push_back({"instance_norm", draw_instance_norm,
                      with_huge_channels(instance_norm, InstanceNormOptions{})});
  examples.push_back({"group_norm", draw_group_norm,
                      with_huge_channels(group_norm, GroupNormOptions{.groups = 10})});
  const auto large = [](const ExampleCall& call) {
    return [=]() -> LargeExample { return {{blank({1, huge})}, call, {{1, huge}}}; };
  };
  examples.push_back(
      {"l2_normalization", draw_l2, large([](Inputs x) { return l2_normalization(x[0]); })});
  examples.push_back({"lrn", draw_lrn, large([](Inputs x) { return lrn(x[0], {.size = 5}); })});
}

class Normalization : public BackendTest {
 protected:
  Tensor gamma = Tensor::from({2}, {2, 3});
  Tensor beta = Tensor::from({2}, {10, 20});
};

TEST_F(Normalization, LayerNormWorksAlongOneAxis) {
  const Tensor x = Tensor::from({2, 2}, {1, 7, 5, 3});
  EXPECT_TRUE(holds(layer_norm(x, gamma, beta, {.epsilon = 0}), {2, 2}, {8, 23, 12, 17}, 1e-5));
  EXPECT_TRUE(holds(layer_norm(x, gamma, beta, {.axis = 0, .epsilon = 12}), {2, 2},
                    {9, 11, 21.5, 18.5}, 1e-5));
}

TEST_F(Normalization, InstanceNormKeepsSamplesAndChannelsApart) {
  const Tensor x = Tensor::from({2, 2, 2}, {1, 7, 5, 3, 0, -9, 2, 4});
  EXPECT_TRUE(holds(instance_norm(x, gamma, beta, {.epsilon = 0}), {2, 2, 2},
                    {8, 12, 23, 17, 12, 8, 17, 23}, 1e-5));
}

TEST_F(Normalization, GroupNormTakesAGammaForEachGroupOrChannel) {
  const Tensor x = Tensor::from({1, 4, 2}, {1, 1, 5, 5, 9, 3, 3, 9});
  const GroupNormOptions options{.groups = 2, .epsilon = 0};
  EXPECT_TRUE(
      holds(group_norm(x, gamma, beta, options), {1, 4, 2}, {8, 8, 12, 12, 23, 17, 17, 23}, 1e-5));
  EXPECT_TRUE(holds(group_norm(x, Tensor::from({4}, {1, 2, 3, 4}), Tensor::full({4}, 0), options),
                    {1, 4, 2}, {-1, -1, 2, 2, 3, -3, -4, 4}, 1e-5));
}

TEST_F(Normalization, SurvivesAVarianceBeyondFloat16AndOneTinyBesideTheMean) {
  const auto normalised = [](DType dtype, const std::vector<double>& values) {
    return layer_norm(tensor_of({2}, dtype, values), Tensor::full({2}, 1, dtype),
                      Tensor::full({2}, 0, dtype), {.epsilon = 0});
  };
  EXPECT_TRUE(holds(normalised(DType::float16, {-6e4, 6e4}), {2}, {-1, 1}));
  EXPECT_TRUE(holds(normalised(DType::float64, {1e12, 1e12 + 1}), {2}, {-1, 1}));
}

TEST_F(Normalization, L2HasThreeModes) {
  const Tensor x = Tensor::from({1, 2, 2}, {9, 12, 12, 16});
  EXPECT_TRUE(holds(l2_normalization(x), {1, 2, 2}, {0.36, 0.48, 0.48, 0.64}, 1e-6));
  EXPECT_TRUE(
      holds(l2_normalization(x, {.mode = L2Mode::channel}), {1, 2, 2}, {0.6, 0.6, 0.8, 0.8}, 1e-6));
  EXPECT_TRUE(
      holds(l2_normalization(x, {.mode = L2Mode::spatial}), {1, 2, 2}, {0.6, 0.8, 0.6, 0.8}, 1e-6));
  EXPECT_TRUE(holds(l2_normalization(Tensor::full({1, 2}, 0)), {1, 2}, {0, 0}));
}

TEST_F(Normalization, LrnReachesFurtherUpWithAnEvenSize) {
  const Tensor x = Tensor::from({1, 3, 1, 1}, {1, 2, 3});
  EXPECT_TRUE(holds(lrn(x, {.size = 3, .alpha = 3, .beta = 1}), x.shape(),
                    {1.0 / 7, 2.0 / 16, 3.0 / 15}, 1e-6));
  EXPECT_TRUE(holds(lrn(x, {.size = 2, .alpha = 2, .beta = 1}), x.shape(),
                    {1.0 / 7, 2.0 / 15, 3.0 / 11}, 1e-6));
  EXPECT_TRUE(holds(lrn(x, {.size = 5, .alpha = 5}), x.shape(), {0.125, 0.25, 0.375}, 1e-6));
  const BackendScope reference(Backend::reference);
  EXPECT_TRUE(near(lrn(x, {.size = std::numeric_limits<Index>::max(), .k = 1}), x, 1e-6));
}

TEST_F(Normalization, RefusesWhatDoesNotFit) {
  const Tensor x = Tensor::full({1, 6, 3}, 1);
  EXPECT_TRUE(refuses([&] { layer_norm(x, gamma, beta); }, {"layer_norm: gamma is (2)", "(3)"}));
  EXPECT_TRUE(refuses([&] { instance_norm(x, gamma, beta); }, {"instance_norm: gamma", "(6)"}));
  EXPECT_TRUE(refuses([&] { group_norm(x, gamma, beta, {.groups = 0}); }, {"groups is 0"}));
  EXPECT_TRUE(refuses([&] { group_norm(x, gamma, beta, {.groups = 4}); },
                      {"group_norm: 6 channels do not divide into 4 groups"}));
  EXPECT_TRUE(refuses([&] { l2_normalization(gamma); }, {"l2_normalization: ", "no axis 1"}));
  EXPECT_TRUE(refuses([&] { lrn(x, {}); }, {"lrn: size is 0"}));
}

/// Layer norm of one line, with gamma 1 and beta 0, wholly in float32.
template <int lost_degrees>
bool float_layer_norm(const ops::LayerNorm& op, const Call& call) {
  const auto x = call.input();
  float mean = 0;
  for (const float value : x) mean += value;
  mean /= static_cast<float>(x.size());
  float variance = 0;
  for (const float value : x) variance += (value - mean) * (value - mean);
  variance /= static_cast<float>(x.size() - lost_degrees);
  const float scale = 1 / std::sqrt(variance + op.epsilon());
  for (std::size_t i = 0; i < x.size(); ++i) call.output()[i] = x[i] * scale - mean * scale;
  call.output(1)[0] = mean;
  call.output(2)[0] = variance;
  return true;
}

void check_kernel(const Kernel& candidate, const Tensor& x) {
  const KernelSet set{.backend = Backend::onednn, .kernels = {candidate}};
  const DispatchScope scope({.kernels = &set, .debug_check = true});
  layer_norm(x, Tensor::full(x.shape(), 1), Tensor::full(x.shape(), 0)).wait();
}

TEST_F(Normalization, TolerancesPassAFloat32KernelButNotAnUnbiasedVariance) {
  for (const float mean : {0.0F, 0.7F, -1000.0F}) {
    for (const float deviation : {0.0F, 1e-6F, 1e-3F, 1.0F, 300.0F}) {
      for (const Index length : {1, 2, 3, 100, 5000}) {
        EXPECT_NO_THROW(check_kernel(kernel<ops::LayerNorm, float_layer_norm<0>>(),
                                     random.normal({length}, mean, deviation)));
      }
    }
  }
  const Kernel unbiased = kernel<ops::LayerNorm, float_layer_norm<1>>();
  EXPECT_TRUE(fails_with([&] { check_kernel(unbiased, random.normal({1000})); }, {"differs"}));
}

}  // namespace
}  // namespace oprt::test
