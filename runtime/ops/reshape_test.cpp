// SPDX-License-Identifier: Apache-2.0
#include "ops/reshape.h"

#include <cmath>

#include "oprt/ops/shape.h"
#include "ops/axes.h"
#include "testing/assertions.h"
#include "testing/coordinates.h"
#include "testing/examples.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

/// For a function whose attributes suit any input of shape (a, 1, b).
OperatorExamples of_three_axes(const char* name, const ExampleCall& call, const Shape& large) {
  return {name,
          [=](const Draw& draw) -> Example {
            return {{draw.tensor({2, 1, draw.integer(1, 40)})}, call};
          },
          [=]() -> LargeExample { return {{blank({2, 1, huge})}, call, {large}}; }};
}

Example draw_concatenate(const Draw& draw) {
  const Shape shape = draw.shape();
  const Index axis = draw.axis(shape);
  std::vector<Tensor> parts;
  for (const Index length : draw.integers(draw.integer(1, 4), 1, 20)) {
    parts.push_back(draw.tensor(ops::with_axis_length(shape, axis, length)));
  }
  return {parts, [=](Inputs x) { return concatenate(x, axis); }};
}

Example draw_stack(const Draw& draw) {
  const Shape shape = draw.shape(0, 3);
  const Index axis = draw.integer(0, static_cast<Index>(shape.rank()));
  return {{draw.tensor(shape), draw.tensor(shape)}, [=](Inputs x) { return stack(x, axis); }};
}

Example draw_split(const Draw& draw) {
  const Shape shape = draw.shape();
  const Index axis = draw.axis(shape);
  const Index first = draw.integer(0, shape[axis]);
  return {{draw.tensor(shape)},
          [=](Inputs x) { return split(x[0], {first, shape[axis] - first}, axis); }};
}

OPERATOR_EXAMPLES() {
  examples.push_back(
      of_three_axes("reshape", [](Inputs x) { return reshape(x[0], {-1, 2}); }, {huge, 2}));
  examples.push_back(of_three_axes("flatten", [](Inputs x) { return flatten(x[0]); }, {2, huge}));
  examples.push_back(
      of_three_axes("squeeze", [](Inputs x) { return squeeze(x[0], {1}); }, {2, huge}));
  examples.push_back(
      of_three_axes("unsqueeze", [](Inputs x) { return unsqueeze(x[0], {-1}); }, {2, 1, huge, 1}));

  const auto like = [](Inputs x) { return reshape_like(x[0], x[1]); };
  examples.push_back(
      {"reshape_like",
       [=](const Draw& draw) -> Example {
         return {{draw.tensor({6}), draw.tensor({2, 3})}, like, {1}};
       },
       [=]() -> LargeExample { return {{blank({huge}), blank({1, huge})}, like, {{1, huge}}}; }});
  examples.push_back({"concatenate", draw_concatenate, []() -> LargeExample {
                        return {{blank({huge}), blank({3})},
                                [](Inputs x) { return concatenate(x, 0); },
                                {{huge + 3}}};
                      }});
  examples.push_back({"stack", draw_stack, []() -> LargeExample {
                        return {{blank({huge}), blank({huge})},
                                [](Inputs x) { return stack(x, -1); },
                                {{huge, 2}}};
                      }});
  examples.push_back({"split", draw_split, []() -> LargeExample {
                        return {{blank({huge + 3})},
                                [](Inputs x) { return split(x[0], {huge, 3}, 0); },
                                {{huge}, {3}}};
                      }});
  examples.push_back(
      {"full_like",
       [](const Draw& draw) -> Example {
         return {{draw.tensor(draw.shape())}, [](Inputs x) { return full_like(x[0], 2); }, {0}};
       },
       []() -> LargeExample {
         return {{blank({huge})}, [](Inputs x) { return full_like(x[0], 2); }, {{huge}}};
       }});
  examples.push_back({"arange",
                      [](const Draw& draw) -> Example {
                        return {{},
                                [stop = draw.number(0, 99)](Inputs) { return arange(0, stop); }};
                      },
                      nullptr});
}

class Reshape : public BackendTest {};

TEST_F(Reshape, KeepsTheOrderOfTheElements) {
  const Tensor x = counting({2, 1, 3});
  const std::vector<float> values{0, 1, 2, 3, 4, 5};
  EXPECT_TRUE(holds(reshape(x, {-1, 2}), {3, 2}, values));
  EXPECT_TRUE(holds(reshape_like(x, counting({6})), {6}, values));
  EXPECT_TRUE(holds(flatten(x), {2, 3}, values));
  EXPECT_TRUE(holds(flatten(x, 0), {1, 6}, values));
  EXPECT_TRUE(holds(flatten(x, 3), {6, 1}, values));
  EXPECT_TRUE(holds(flatten(x, -1), {2, 3}, values));
  EXPECT_TRUE(holds(squeeze(x), {2, 3}, values));
  EXPECT_TRUE(holds(unsqueeze(x, {-1, 0}), {1, 2, 1, 3, 1}, values));
  EXPECT_TRUE(holds(reshape(counting({0, 3}), {3, -1}), {3, 0}, {}));
}

TEST_F(Reshape, GivesAnArrayOfItsOwn) {
  Tensor x = counting({2});
  const Tensor y = reshape(x, {2});
  x.assign(Tensor::full({2}, 9));
  EXPECT_TRUE(holds(y, {2}, {0, 1}));
}

TEST_F(Reshape, TakesTheStorageOfAnExpendableInput) {
  const Tensor x = counting({2, 2});
  const auto from = TensorData::of(x);
  const auto to = std::make_shared<TensorData>(Shape{4}, DType::float32);
  const void* const memory = from->storage.read_host();
  ops::Reshape({4}).reference({.inputs = {from}, .outputs = {to}, .expendable = from.get()});
  EXPECT_EQ(to->storage.read_host(), memory);
  EXPECT_TRUE(holds(TensorData::handle(to), {4}, {0, 1, 2, 3}));
}

TEST_F(Reshape, RefusesLengthsThatDoNotFit) {
  const Tensor x = counting({2, 3});
  EXPECT_TRUE(refuses([&] { reshape(x, {4}); }, {"reshape: 6 elements do not fit shape (4)"}));
  EXPECT_TRUE(refuses([&] { reshape(x, {4, -1}); }, {"do not fit shape (4, -1)"}));
  EXPECT_TRUE(refuses([&] { reshape(x, {-1, -1}); }, {"may have one -1"}));
  EXPECT_TRUE(refuses([&] { reshape(x, {0, -1}); }, {"could be any length"}));
  EXPECT_TRUE(refuses([&] { reshape(x, {huge, huge}); }, {"reshape: ", "overflows"}));
}

TEST_F(Reshape, RefusesBadAxes) {
  const Tensor x = counting({2, 3});
  EXPECT_TRUE(refuses([&] { flatten(x, 3); }, {"flatten: shape (2, 3) has no axis 3"}));
  EXPECT_TRUE(refuses([&] { squeeze(x, {1}); }, {"squeeze: axis 1 has length 3"}));
  EXPECT_TRUE(refuses([&] { unsqueeze(x, {0, -4}); }, {"unsqueeze: ", "axis 0 twice"}));
  EXPECT_TRUE(refuses([&] { unsqueeze(x, Axes(11)); }, {"unsqueeze: it would have 13 axes"}));
}

class Concatenate : public BackendTest {};

TEST_F(Concatenate, JoinsAndSplitsKnownValues) {
  const Tensor a = counting({2, 2});
  const Tensor b = Tensor::from({2, 1}, {8, 9});
  EXPECT_TRUE(holds(concatenate({a, counting({2, 0}), b}, -1), {2, 3}, {0, 1, 8, 2, 3, 9}));
  EXPECT_TRUE(holds(stack({b, counting({2, 1})}, 1), {2, 2, 1}, {8, 0, 9, 1}));
  const auto parts = split(a, {1, 0, 1}, 1);
  EXPECT_TRUE(holds(parts.at(0), {2, 1}, {0, 2}));
  EXPECT_TRUE(holds(parts.at(1), {2, 0}, {}));
  EXPECT_TRUE(holds(parts.at(2), {2, 1}, {1, 3}));
}

TEST_F(Concatenate, MatchesTheDefinitionOnRandomCases) {
  const Draw draw(random);
  for (int round = 0; round < 10; ++round) {
    const Tensor a = draw.tensor(sizeable_shape(draw));
    const Index axis = draw.axis(a.shape());
    const Index seam = a.shape()[axis];
    const Tensor b = draw.tensor(ops::with_axis_length(a.shape(), axis, draw.integer(1, 2)));
    const Shape joined = ops::with_axis_length(a.shape(), axis, seam + b.shape()[axis]);
    const Tensor expected = tabulate(joined, [&, in_a = by_point(a), in_b = by_point(b)](Point p) {
      if (p[axis] < seam) return in_a(p);
      p[axis] -= seam;
      return in_b(p);
    });
    ASSERT_TRUE(near(concatenate({a, b}, axis), expected));
  }
}

TEST_F(Concatenate, RefusesPartsThatDoNotFit) {
  const Tensor x = counting({2, 3});
  EXPECT_TRUE(refuses([] { concatenate({}, 0); }, {"concatenate: there is nothing to join"}));
  EXPECT_TRUE(refuses([&] { concatenate({x, counting({2, 4})}, 0); }, {"only on axis 0"}));
  EXPECT_TRUE(refuses([&] { stack({x, counting({2, 4})}); }, {"stack: a part is (2, 4)"}));
  EXPECT_TRUE(refuses([&] { split(x, {1, 1}, 1); }, {"split: lengths (1, 1) do not add up"}));
  EXPECT_TRUE(refuses([&] { split(x, {4, -1}, 1); }, {"split: a length is -1"}));
}

class Arange : public BackendTest {};

TEST_F(Arange, StopsBeforeTheEnd) {
  EXPECT_TRUE(holds(arange(1, 2, 0.25), {4}, {1, 1.25, 1.5, 1.75}));
  EXPECT_TRUE(near(arange(10, 5, -2, DType::int32), Tensor::from<std::int32_t>({3}, {10, 8, 6})));
  EXPECT_TRUE(holds(arange(3, 0), {0}, {}));
}

TEST_F(Arange, RefusesAnEndlessRange) {
  EXPECT_TRUE(refuses([] { arange(0, 1, 0); }, {"arange: ", "the step not 0"}));
  EXPECT_TRUE(refuses([] { arange(0, std::nan("")); }, {"arange: ", "must be finite"}));
  EXPECT_TRUE(refuses([] { arange(0, 1e30); }, {"arange: ", "overflows"}));
}

}  // namespace
}  // namespace oprt::test
