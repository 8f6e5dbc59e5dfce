// SPDX-License-Identifier: Apache-2.0
#include "oprt/ops/image.h"
#include "oprt/ops/shape.h"
#include "ops/axes.h"
#include "testing/assertions.h"
#include "testing/coordinates.h"
#include "testing/examples.h"
#include "testing/suite.h"

#include <utility>

namespace oprt::test {
namespace {

Axes draw_order(const Draw& draw, const Shape& shape) {
  Axes order;
  for (Index axis = 0; std::cmp_less(axis, shape.rank()); ++axis) {
    order.insert(order.begin() + draw.integer(0, axis), axis);
  }
  return order;
}

Range draw_range(const Draw& draw, const Shape& shape) {
  const Index axis = draw.axis(shape);
  const Index begin = draw.integer(0, shape[axis] - 1);
  if (draw.coin()) return {axis, begin, draw.integer(begin + 1, shape[axis]), draw.integer(1, 3)};
  return {axis, begin, draw.integer(-1, begin - 1) - shape[axis], draw.integer(-3, -1)};
}

/// `shape` with some of its lengths set to 1.
Shape draw_narrower(const Draw& draw, Shape shape) {
  for (const Index axis : some_axes(draw, shape)) shape = ops::with_axis_length(shape, axis, 1);
  return shape;
}

PadOptions draw_padding(const Draw& draw, const Shape& shape) {
  return {draw.integers(shape.rank(), -1, 3), draw.integers(shape.rank(), 1, 3),
          draw.up_to(PadMode::reflect), 7};
}

/// For a function of one tensor, whose attribute is drawn to suit its shape.
template <class Function, class DrawAttribute, class Attribute>
OperatorExamples with_attribute(const char* name, Function function, DrawAttribute draw_attribute,
                                const Attribute& large, const Shape& result) {
  return {name,
          [=](const Draw& draw) -> Example {
            const Shape shape = draw.shape();
            const Attribute attribute = draw_attribute(draw, shape);
            return {{draw.tensor(shape)}, [=](Inputs x) { return function(x[0], attribute); }};
          },
          [=]() -> LargeExample {
            return {{blank({2, huge})}, [=](Inputs x) { return function(x[0], large); }, {result}};
          }};
}

OperatorExamples of_shuffle(const char* name, Tensor (*function)(const Tensor&, Index),
                            const Shape& large, const Shape& result) {
  const auto call = [=](Inputs x) { return function(x[0], 2); };
  return {name,
          [=](const Draw& draw) -> Example {
            return {{draw.tensor({2, 4 * draw.integer(1, 3), 4, 2 * draw.integer(1, 9)})}, call};
          },
          [=]() -> LargeExample { return {{blank(large)}, call, {result}}; }};
}

Example draw_broadcast(const Draw& draw) {
  const Shape shape = draw.shape();
  return {{draw.tensor(draw_narrower(draw, shape))},
          [=](Inputs x) { return broadcast_to(x[0], shape); }};
}

OPERATOR_EXAMPLES() {
  const auto draw_repeats = [](const Draw& draw, const Shape& shape) {
    return draw.integers(shape.rank(), 1, 2);
  };
  const auto draw_ranges = [](const Draw& draw, const Shape& shape) {
    return std::vector{draw_range(draw, shape)};
  };
  examples.push_back(with_attribute("transpose", transpose, draw_order, Axes{}, {huge, 2}));
  examples.push_back(with_attribute("flip", flip, some_axes, Axes{1}, {2, huge}));
  examples.push_back(with_attribute("tile", tile, draw_repeats, Axes{2, 3}, {4, 3 * huge}));
  examples.push_back(
      with_attribute("slice", slice, draw_ranges, std::vector<Range>{{1, 1, -1}}, {2, huge - 2}));
  examples.push_back(
      with_attribute("pad", pad, draw_padding, PadOptions{{0, huge}}, {2, 3 * huge}));
  examples.push_back(
      of_shuffle("pixel_shuffle", pixel_shuffle, {1, 4, 1, huge}, {1, 1, 2, 2 * huge}));
  examples.push_back(
      of_shuffle("pixel_unshuffle", pixel_unshuffle, {1, huge, 2, 2}, {1, 4 * huge, 1, 1}));
  examples.push_back(
      {"broadcast_to", draw_broadcast, []() -> LargeExample {
         return {{blank({2})}, [](Inputs x) { return broadcast_to(x[0], {huge, 2}); }, {{huge, 2}}};
       }});
}

/// Whether each point of `y`, which has `shape`, holds the element of `x` at `source(point)`.
testing::AssertionResult reads(const Tensor& y, const Shape& shape, const Tensor& x,
                               const std::function<Point(Point)>& source) {
  const auto value = by_point(x);
  return near(y, tabulate(shape, [&](Point p) { return value(source(std::move(p))); }, x.dtype()));
}

class Rearrange : public BackendTest {
 protected:
  /// Of any type.
  Tensor any_tensor(const Shape& shape) {
    return Draw(random, draw.up_to(DType::float16)).tensor(shape, -99, 99);
  }

  Draw draw{random};
};

TEST_F(Rearrange, TransposesRandomCases) {
  for (int round = 0; round < 20; ++round) {
    const Tensor x = any_tensor(sizeable_shape(draw));
    const Axes order = draw_order(draw, x.shape());
    Point lengths = order;
    for (Index& axis : lengths) axis = x.shape()[axis];
    ASSERT_TRUE(reads(transpose(x, order), Shape(lengths), x, [&](const Point& to) {
      Point from(to.size());
      for (std::size_t axis = 0; axis < to.size(); ++axis) from[order[axis]] = to[axis];
      return from;
    }));
  }
}

TEST_F(Rearrange, BroadcastsAndTilesRandomCases) {
  for (int round = 0; round < 10; ++round) {
    const Shape shape = sizeable_shape(draw);
    const Tensor x = any_tensor(draw_narrower(draw, shape));
    const auto wrap = [&](Point p) {
      for (std::size_t axis = 0; axis < p.size(); ++axis) p[axis] %= x.shape()[axis];
      return p;
    };
    ASSERT_TRUE(reads(broadcast_to(x, shape), shape, x, wrap));
    const Point repeats = draw.integers(shape.rank(), 1, 2);
    Point lengths = repeats;
    for (std::size_t axis = 0; axis < shape.rank(); ++axis) lengths[axis] *= x.shape()[axis];
    ASSERT_TRUE(reads(tile(x, repeats), Shape(lengths), x, wrap));
  }
}

TEST_F(Rearrange, SlicesRandomCases) {
  for (int round = 0; round < 20; ++round) {
    const Tensor x = any_tensor(sizeable_shape(draw));
    const Range range = draw_range(draw, x.shape());
    const Index end = range.end < 0 ? range.end + x.shape()[range.axis] : range.end;
    Point picked;
    for (Index i = range.begin; range.step > 0 ? i < end : i > end; i += range.step) {
      picked.push_back(i);
    }
    const Shape shape = ops::with_axis_length(x.shape(), range.axis, std::ssize(picked));
    ASSERT_TRUE(reads(slice(x, {range}), shape, x, [&](Point p) {
      p[range.axis] = picked[p[range.axis]];
      return p;
    }));
  }
}

TEST_F(Rearrange, ClampsRangesAsPythonDoes) {
  const Tensor x = counting({5});
  EXPECT_TRUE(holds(slice(x, {{0, -2}}), {2}, {3, 4}));
  EXPECT_TRUE(holds(slice(x, {{0, -99, 99, 2}}), {3}, {0, 2, 4}));
  EXPECT_TRUE(holds(slice(x, {{0, 99, -99, -3}}), {2}, {4, 1}));
  EXPECT_TRUE(holds(slice(x, {{0, 3, 1}}), {0}, {}));
  EXPECT_TRUE(holds(slice(x, {{0, -99, 0, -1}}), {0}, {}));
  EXPECT_TRUE(holds(slice(x, {{0, INT64_MAX, INT64_MIN, INT64_MIN}}), {1}, {4}));
  EXPECT_TRUE(holds(slice(x, {{0, INT64_MIN, INT64_MAX, INT64_MAX}}), {1}, {0}));
}

TEST_F(Rearrange, MovesKnownValues) {
  const Tensor x = counting({2, 3});
  EXPECT_TRUE(holds(transpose(x), {3, 2}, {0, 3, 1, 4, 2, 5}));
  EXPECT_TRUE(holds(flip(x, {-1}), {2, 3}, {2, 1, 0, 5, 4, 3}));
  EXPECT_TRUE(holds(flip(x, {0, 1}), {2, 3}, {5, 4, 3, 2, 1, 0}));
  EXPECT_TRUE(holds(slice(x, {{1, 1}, {0, 1}}), {1, 2}, {4, 5}));
  EXPECT_TRUE(holds(tile(x, {0, 2}), {0, 6}, {}));
  EXPECT_TRUE(holds(broadcast_to(counting({2}), {2, 2}), {2, 2}, {0, 1, 0, 1}));
}

TEST_F(Rearrange, KeepsEveryBitOfInt64) {
  const Tensor x = Tensor::from<Index>({2}, {INT64_MAX - 1, INT64_MIN + 1});
  EXPECT_EQ(flip(x, {0}).to_integers(), (Point{INT64_MIN + 1, INT64_MAX - 1}));
}

TEST_F(Rearrange, ShufflesPixelsInPyTorchsOrder) {
  const Tensor x = counting({2, 18, 4, 5});
  const Tensor y = pixel_shuffle(x, 3);
  EXPECT_TRUE(reads(y, {2, 2, 12, 15}, x, [](const Point& p) {
    return Point{p[0], 9 * p[1] + 3 * (p[2] % 3) + p[3] % 3, p[2] / 3, p[3] / 3};
  }));
  EXPECT_TRUE(near(pixel_unshuffle(y, 3), x));
}

TEST_F(Rearrange, RefusesBadAxes) {
  const Tensor x = counting({2, 3});
  EXPECT_TRUE(refuses([&] { transpose(x, {0}); }, {"transpose: the order is (0)"}));
  EXPECT_TRUE(refuses([&] { transpose(x, {1, -1}); }, {"transpose: ", "axis 1 twice"}));
  EXPECT_TRUE(refuses([&] { slice(x, {{0}, {-2}}); }, {"slice: ", "axis 0 twice"}));
  EXPECT_TRUE(refuses([&] { slice(x, {{1, 0, 2, 0}}); }, {"slice: the step on axis 1 is 0"}));
  EXPECT_TRUE(refuses([&] { flip(x, {2}); }, {"flip: shape (2, 3) has no axis 2"}));
}

TEST_F(Rearrange, RefusesBadSizes) {
  const Tensor x = counting({1, 2, 2, 3});
  EXPECT_TRUE(refuses([&] { broadcast_to(x, {3}); }, {"does not broadcast to (3)"}));
  EXPECT_TRUE(refuses([&] { tile(x, {1, 1, 1, -1}); }, {"tile: a repeat is -1"}));
  EXPECT_TRUE(refuses([&] { tile(x, {1, 1, huge, huge}); }, {"tile: ", "overflows"}));
  EXPECT_TRUE(refuses([&] { pixel_shuffle(x, 2); }, {"channels is 2", "multiple of 4"}));
  EXPECT_TRUE(refuses([&] { pixel_shuffle(x, 0); }, {"pixel_shuffle: factor is 0"}));
  EXPECT_TRUE(refuses([&] { pixel_unshuffle(x, 2); }, {"pixel_unshuffle: the width is 3"}));
}

class Pad : public BackendTest {};

TEST_F(Pad, FillsByEachMode) {
  const Tensor x = Tensor::from({3}, {1, 2, 3});
  EXPECT_TRUE(holds(pad(x, {.before = {1}, .value = 9}), {5}, {9, 1, 2, 3, 9}));
  EXPECT_TRUE(holds(pad(x, {{2}, {1}, PadMode::edge}), {6}, {1, 1, 1, 2, 3, 3}));
  EXPECT_TRUE(holds(pad(x, {{5}, {3}, PadMode::reflect}), {11}, {2, 1, 2, 3, 2, 1, 2, 3, 2, 1, 2}));
  EXPECT_TRUE(holds(pad(x, {{-1}, {1}}), {3}, {2, 3, 0}));
  EXPECT_TRUE(holds(pad(x, {{0}}), {3}, {1, 2, 3}));
  EXPECT_TRUE(holds(pad(counting({0}), {.before = {1}, .value = 9}), {2}, {9, 9}));
}

TEST_F(Pad, MirrorsEveryAxisOfALargerTensor) {
  const Tensor x = counting({3, 1, 20, 30});
  const Point before{0, 1, 4, 2};
  const Tensor y = pad(x, {before, {2, 0, -3, 5}, PadMode::reflect});
  EXPECT_TRUE(reads(y, {5, 2, 21, 37}, x, [&](Point p) {
    for (std::size_t axis = 0; axis < p.size(); ++axis) {
      const Index last = x.shape()[axis] - 1;
      p[axis] = last == 0 ? 0 : last - std::abs(last - std::abs(p[axis] - before[axis]));
    }
    return p;
  }));
}

TEST_F(Pad, RefusesWhatCannotBePadded) {
  const Tensor x = counting({3});
  EXPECT_TRUE(refuses([&] { pad(x, {{1, 1}}); }, {"pad: before is (1, 1)"}));
  EXPECT_TRUE(refuses([&] { pad(x, {{-2}}); }, {"pad: padding of -2 and -2 cuts more"}));
  EXPECT_TRUE(refuses([&] { pad(x, {{INT64_MAX}}); }, {"pad: ", "overflows"}));
  EXPECT_TRUE(refuses([] { pad(counting({0}), {{1}, {}, PadMode::edge}); }, {"axis 0 is empty"}));
}

}  // namespace
}  // namespace oprt::test
