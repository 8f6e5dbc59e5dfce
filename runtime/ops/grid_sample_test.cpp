// SPDX-License-Identifier: Apache-2.0
#include <cmath>
#include <limits>

#include "oprt/ops/image.h"
#include "testing/assertions.h"
#include "testing/examples.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

Shape draw_images(const Draw& draw) {
  return {draw.integer(1, 3), draw.integer(1, 3), draw.integer(1, 6), draw.integer(1, 6)};
}

Example draw_grid_sample(const Draw& draw, Interpolation interpolation) {
  const Shape x = draw_images(draw);
  const GridSampleOptions options{interpolation, draw.up_to(Outside::reflection), draw.coin()};
  return {{draw.tensor(x), draw.tensor({x[0], draw.integer(1, 4), draw.integer(1, 4), 2}, -2, 2)},
          [=](Inputs in) { return grid_sample(in[0], in[1], options); }};
}

Example draw_transformer(const Draw& draw) {
  const Shape x = draw_images(draw);
  const std::vector<Index> size = draw.integers(2, 1, 5);
  return {{draw.tensor(x), draw.tensor({x[0], 6})},
          [=](Inputs in) { return spatial_transformer(in[0], in[1], size[0], size[1]); }};
}

LargeExample large_grid_sample() {
  return {{blank({1, 3, 2, huge}), blank({1, huge, 1, 2})},
          [](Inputs x) { return grid_sample(x[0], x[1]); },
          {{1, 3, huge, 1}}};
}

LargeExample large_transformer() {
  return {{blank({1, 3, 2, 2}), blank({1, 6})},
          [](Inputs x) { return spatial_transformer(x[0], x[1], 1, huge); },
          {{1, 3, 1, huge}}};
}

OPERATOR_EXAMPLES() {
  for (const auto& [name, mode] : {std::pair{"grid_sample/nearest", Interpolation::nearest},
                                   {"grid_sample/linear", Interpolation::linear},
                                   {"grid_sample/cubic", Interpolation::cubic}}) {
    examples.push_back({name,
                        [mode = mode](const Draw& draw) { return draw_grid_sample(draw, mode); },
                        large_grid_sample});
  }
  examples.push_back({"spatial_transformer", draw_transformer, large_transformer});
}

class GridSample : public BackendTest {
 protected:
  /// Reads one row of pixels at the horizontal coordinates `across`.
  static Tensor along_a_row(const std::vector<float>& across, const GridSampleOptions& options) {
    std::vector<float> points;
    for (const float coordinate : across) points.insert(points.end(), {coordinate, 0});
    return grid_sample(Tensor::from({1, 1, 1, 4}, {8, 16, 32, 64}),
                       Tensor::from({1, 1, std::ssize(across), 2}, points), options);
  }

  Tensor image = Tensor::from({1, 1, 2, 3}, {1, 2, 3, 4, 5, 6});
};

TEST_F(GridSample, TreatsTheOutsideInThreeWays) {
  const std::vector<float> across{-1.5, -1, 0, 1.75};  // Pixels -1.5, -0.5, 1.5 and 5.
  const Shape shape{1, 1, 1, 4};
  EXPECT_TRUE(holds(along_a_row(across, {}), shape, {0, 4, 24, 0}));
  EXPECT_TRUE(holds(along_a_row(across, {.outside = Outside::border}), shape, {8, 8, 24, 64}));
  EXPECT_TRUE(holds(along_a_row(across, {.outside = Outside::reflection}), shape, {12, 8, 24, 32}));
  EXPECT_TRUE(
      holds(along_a_row({-2, -1, 1, 3}, {.outside = Outside::reflection, .align_corners = true}),
            shape, {24, 8, 64, 8}));
}

TEST_F(GridSample, RoundsTiesToEvenAndWeighsFourPixelsForCubic) {
  EXPECT_TRUE(holds(along_a_row({-0.5, 0, 0.5}, {.interpolation = Interpolation::nearest}),
                    {1, 1, 1, 3}, {8, 32, 32}));
  EXPECT_TRUE(holds(along_a_row({0}, {.interpolation = Interpolation::cubic}), {1, 1, 1, 1},
                    {(19 * 48 - 3 * 72) / 32.0}));
}

TEST_F(GridSample, TakesCoordinatesThatAreNotFinite) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  EXPECT_TRUE(holds(along_a_row({-infinity, 1e30F}, {}), {1, 1, 1, 2}, {0, 0}));
  EXPECT_TRUE(holds(along_a_row({-infinity, infinity}, {.outside = Outside::border}), {1, 1, 1, 2},
                    {8, 64}));
  const BackendScope reference(Backend::reference);
  EXPECT_TRUE(std::isnan(along_a_row({std::nanf("")}, {}).item()));
}

TEST_F(GridSample, SpatialTransformerAppliesTheMatrixToTheTarget) {
  const auto warped = [&](const std::vector<float>& matrix, Index height, Index width) {
    return spatial_transformer(image, Tensor::from({1, 6}, matrix), height, width);
  };
  EXPECT_TRUE(near(warped({1, 0, 0, 0, 1, 0}, 2, 3), image, 1e-6));
  EXPECT_TRUE(holds(warped({0, 1, 0, 1, 0, 0}, 3, 2), {1, 1, 3, 2}, {1, 4, 2, 5, 3, 6}, 1e-6));
  EXPECT_TRUE(holds(warped({1, 0, 0.5, 0, 1, 0}, 1, 3), {1, 1, 1, 3}, {1.5, 2.5, 1.5}, 1e-6));
}

TEST_F(GridSample, RefusesWhatDoesNotFit) {
  EXPECT_TRUE(refuses([&] { grid_sample(image, image); },
                      {"grid_sample: grid is (1, 1, 2, 3), but must be (1, rows, columns, 2)"}));
  EXPECT_TRUE(refuses([&] { spatial_transformer(image, Tensor::full({2, 6}, 0), 2, 2); },
                      {"spatial_transformer: transform is (2, 6), but must be (1, 6)"}));
  EXPECT_TRUE(refuses([&] { spatial_transformer(image, Tensor::full({1, 6}, 0), 0, 2); },
                      {"spatial_transformer: height is 0"}));
}

}  // namespace
}  // namespace oprt::test
