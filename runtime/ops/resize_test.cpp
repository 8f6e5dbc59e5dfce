// SPDX-License-Identifier: Apache-2.0
#include <limits>

#include "oprt/ops/image.h"
#include "testing/assertions.h"
#include "testing/examples.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

Example draw_resize(const Draw& draw, Interpolation interpolation) {
  const Shape shape = draw.coin() ? draw.shape(4, 4) : draw.shape();
  const Index axes = draw.integer(1, std::min<Index>(3, static_cast<Index>(shape.rank())));
  ResizeOptions options{.interpolation = interpolation};
  if (draw.coin()) {
    options.size = draw.integers(axes, 1, 9);
  } else {
    for (Index i = 0; i < axes; ++i) options.scale.push_back(draw.number(0.6F, 2.5));
  }
  if (draw.coin()) {
    options.coordinates = draw.up_to(Coordinates::shifted_half_pixel);
    options.rounding = draw.up_to(NearestRounding::ceil);
    options.exclude_outside = draw.coin();
  }
  return {{draw.tensor(shape)}, [=](Inputs x) { return resize(x[0], options); }};
}

OPERATOR_EXAMPLES() {
  for (const auto& [name, mode] : {std::pair{"resize/nearest", Interpolation::nearest},
                                   {"resize/linear", Interpolation::linear},
                                   {"resize/cubic", Interpolation::cubic}}) {
    const ResizeOptions doubled{.scale = {2}, .interpolation = mode};
    const auto large = [=]() -> LargeExample {
      return {{blank({1, huge})}, [=](Inputs x) { return resize(x[0], doubled); }, {{1, 2 * huge}}};
    };
    examples.push_back(
        {name, [=](const Draw& draw) { return draw_resize(draw, doubled.interpolation); }, large});
  }
}

class Resize : public BackendTest {
 protected:
  /// Its values are their positions, so a linear resize shows where each output lies.
  Tensor ramp = Tensor::from({4}, {0, 1, 2, 3});
};

TEST_F(Resize, PlacesOutputsAsTheCoordinatesSay) {
  const auto positions = [&](Index size, Coordinates coordinates) {
    return resize(
        ramp, {.size = {size}, .interpolation = Interpolation::linear, .coordinates = coordinates});
  };
  EXPECT_TRUE(holds(positions(2, Coordinates::half_pixel), {2}, {0.5, 2.5}, 1e-6));
  EXPECT_TRUE(holds(positions(1, Coordinates::half_pixel), {1}, {1.5}, 1e-6));
  EXPECT_TRUE(holds(positions(1, Coordinates::pytorch_half_pixel), {1}, {0}));
  EXPECT_TRUE(holds(positions(3, Coordinates::align_corners), {3}, {0, 1.5, 3}, 1e-6));
  EXPECT_TRUE(holds(positions(5, Coordinates::asymmetric), {5}, {0, 0.8, 1.6, 2.4, 3}, 1e-6));
  EXPECT_TRUE(holds(positions(2, Coordinates::shifted_half_pixel), {2}, {1, 3}, 1e-6));
  EXPECT_TRUE(near(positions(4, Coordinates::shifted_half_pixel), ramp));
}

TEST_F(Resize, UsesAGivenScaleRatherThanTheRatioOfLengths) {
  EXPECT_TRUE(holds(resize(ramp, {.scale = {0.625}, .interpolation = Interpolation::linear}), {2},
                    {0.3, 1.9}, 1e-6));
}

TEST_F(Resize, RoundsToTheNearestInFourWays) {
  const auto sources = [&](NearestRounding rounding) {  // At 0, 0.75, 1.5, 2.25 and 3.
    return resize(ramp,
                  {.size = {5}, .coordinates = Coordinates::align_corners, .rounding = rounding});
  };
  EXPECT_TRUE(holds(sources(NearestRounding::half_down), {5}, {0, 1, 1, 2, 3}));
  EXPECT_TRUE(holds(sources(NearestRounding::half_up), {5}, {0, 1, 2, 2, 3}));
  EXPECT_TRUE(holds(sources(NearestRounding::floor), {5}, {0, 0, 1, 2, 3}));
  EXPECT_TRUE(holds(sources(NearestRounding::ceil), {5}, {0, 1, 2, 3, 3}));
}

TEST_F(Resize, ShrinksOneAxisWhileItStretchesAnother) {
  const Tensor x = Tensor::from({1, 1, 2, 4}, {0, 2, 4, 6, 8, 10, 12, 14});
  EXPECT_TRUE(holds(resize(x, {.size = {4, 2}, .interpolation = Interpolation::linear}),
                    {1, 1, 4, 2}, {1, 5, 3, 7, 7, 11, 9, 13}, 1e-5));
}

TEST_F(Resize, CubicRepeatsOrExcludesWhatIsOutside) {
  // Halfway between pixels the weights are (-3, 19, 19, -3) / 32, or (-1, 9, 9, -1) / 16.
  const Tensor x = Tensor::from({4}, {32, 0, 0, 64});
  ResizeOptions options{.size = {2}, .interpolation = Interpolation::cubic};
  EXPECT_TRUE(holds(resize(x, options), {2}, {16, 32}, 1e-5));
  options.exclude_outside = true;
  EXPECT_TRUE(holds(resize(x, options), {2}, {32 * 19.0 / 35, 64 * 19.0 / 35}, 1e-5));
  options.cubic_coefficient = -0.5;
  EXPECT_TRUE(holds(resize(x, options), {2}, {32 * 9.0 / 17, 64 * 9.0 / 17}, 1e-5));
}

TEST_F(Resize, RefusesWhatDoesNotFit) {
  const auto refused = [&](const ResizeOptions& options, std::string_view words) {
    return refuses([&] { resize(ramp, options); }, {"resize: ", words});
  };
  EXPECT_TRUE(refused({}, "either size or scale"));
  EXPECT_TRUE(refused({.size = {2}, .scale = {2}}, "either size or scale"));
  EXPECT_TRUE(refused({.size = {2, 2}}, "has no 2 axes"));
  EXPECT_TRUE(refused({.size = {-1}}, "a size is -1"));
  EXPECT_TRUE(refused({.scale = {0}}, "a scale is 0"));
  EXPECT_TRUE(refused({.scale = {std::numeric_limits<double>::quiet_NaN()}}, "a scale is nan"));
  EXPECT_TRUE(refused({.scale = {1e300}}, "overflows"));
  EXPECT_TRUE(refuses([] { resize(Tensor::full({0}, 0), {.size = {2}}); }, {"an empty axis"}));
}

}  // namespace
}  // namespace oprt::test
