// SPDX-License-Identifier: Apache-2.0
#include <cmath>

#include "oprt/autograd.h"
#include "oprt/ops/activation.h"
#include "oprt/ops/arithmetic.h"
#include "testing/assertions.h"
#include "testing/examples.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

using Operation = Tensor (*)(const Tensor&, const Tensor&);
using Integers = std::vector<Index>;

/// `shape`, or one that broadcasts to it.
Shape part_of(const Shape& shape, const Draw& draw) {
  if (draw.coin()) return shape;
  Integers lengths(shape.begin() + draw.integer(0, static_cast<Index>(shape.rank())), shape.end());
  for (Index& length : lengths) length = draw.coin() ? length : 1;
  return Shape(lengths);
}

Tensor booleans(const Shape& shape, const Draw& draw) {
  return tensor_of(shape, DType::boolean, draw.indices(shape, 2).to_doubles());
}

/// Its inputs have the magnitude of 1, and its second one is positive.
OperatorExamples pair_examples(const char* name, Operation operation, float least_a = -2) {
  const ExampleCall call = [=](Inputs x) { return operation(x[0], x[1]); };
  const bool is_logical = std::string_view(name).starts_with("logical");
  const auto draw_case = [=](const Draw& draw) -> Example {
    const Shape shape = draw.shape(0);
    const Shape a = operation == prelu ? shape : part_of(shape, draw);
    const Shape b = part_of(shape, draw);
    if (is_logical) return {{booleans(a, draw), booleans(b, draw)}, call};
    return {{draw.tensor(a, least_a, 2), draw.tensor(b, 0.5, 2)}, call};
  };
  const DType dtype = is_logical ? DType::boolean : DType::float32;
  return {name, draw_case, [=]() -> LargeExample {
            return {{blank({2, huge}, dtype), blank({2, 1}, dtype)}, call, {{2, huge}}};
          }};
}

OperatorExamples single_examples(const char* name, const ExampleCall& call) {
  return {name,
          [=](const Draw& draw) -> Example { return {{draw.tensor(draw.shape(0), 0.5, 2)}, call}; },
          [=]() -> LargeExample { return {{blank({huge})}, call, {{huge}}}; }};
}

OperatorExamples where_examples() {
  const ExampleCall call = [](Inputs x) { return where(x[0], x[1], x[2]); };
  const auto draw_case = [=](const Draw& draw) -> Example {
    const Shape shape = draw.shape(0);
    return {{booleans(part_of(shape, draw), draw), draw.tensor(part_of(shape, draw)),
             draw.tensor(part_of(shape, draw))},
            call};
  };
  return {"where", draw_case, [=]() -> LargeExample {
            return {{blank({huge}, DType::boolean), blank({}), blank({huge})}, call, {{huge}}};
          }};
}

OperatorExamples logical_not_examples() {
  const ExampleCall call = [](Inputs x) { return logical_not(x[0]); };
  return {"logical_not",
          [=](const Draw& draw) -> Example { return {{booleans(draw.shape(0), draw)}, call}; },
          [=]() -> LargeExample { return {{blank({huge}, DType::boolean)}, call, {{huge}}}; }};
}

OPERATOR_EXAMPLES() {
  // clang-format off
  const std::initializer_list<std::pair<const char*, Operation>> pairs{
      {"add", add}, {"subtract", subtract}, {"multiply", multiply}, {"divide", divide},
      {"maximum", maximum}, {"minimum", minimum}, {"mod", mod}, {"fmod", fmod}, {"prelu", prelu},
      {"equal", equal}, {"not_equal", not_equal}, {"less", less}, {"less_equal", less_equal},
      {"greater", greater}, {"greater_equal", greater_equal},
      {"logical_and", logical_and}, {"logical_or", logical_or}, {"logical_xor", logical_xor}};
  // clang-format on
  for (const auto& [name, operation] : pairs) examples.push_back(pair_examples(name, operation));
  examples.push_back(pair_examples("power", power, 0.5));
  examples.push_back(where_examples());
  examples.push_back(logical_not_examples());
  examples.push_back(single_examples("add/number", [](Inputs x) { return 3 + x[0]; }));
  examples.push_back(single_examples("subtract/number", [](Inputs x) { return 3 - (x[0] - 1); }));
  examples.push_back(single_examples("multiply/number", [](Inputs x) { return 0.3 * x[0]; }));
  examples.push_back(single_examples("divide/number", [](Inputs x) { return 2 / (x[0] / 3); }));
  examples.push_back(single_examples("cast", [](Inputs x) { return cast(x[0], DType::float64); }));
  examples.push_back(single_examples("stop_gradient", [](Inputs x) {
    return cast(stop_gradient(x[0]), DType::int32);  // So that no gradient is expected.
  }));
}

class Binary : public BackendTest {};

TEST_F(Binary, GivesKnownValuesInEveryNumericType) {
  for (const DType dtype :
       {DType::float32, DType::float64, DType::float16, DType::int8, DType::int32, DType::int64}) {
    SCOPED_TRACE(to_string(dtype));
    const Tensor a = tensor_of({2, 1}, dtype, {-7, 6});
    const Tensor b = tensor_of({2}, dtype, {2, -4});
    EXPECT_TRUE(holds(a + b, {2, 2}, {-5, -11, 8, 2}));
    EXPECT_TRUE(holds(a - b, {2, 2}, {-9, -3, 4, 10}));
    EXPECT_TRUE(holds(a * b, {2, 2}, {-14, 28, 12, -24}));
    EXPECT_TRUE(is_floating(dtype) ? holds(a / b, {2, 2}, {-3.5, 1.75, 3, -1.5}, 1e-6)
                                   : holds(a / b, {2, 2}, {-3, 1, 3, -1}));
    EXPECT_TRUE(holds(power(a, tensor_of({2}, dtype, {2, 0})), {2, 2}, {49, 1, 36, 1}, 1e-4));
    EXPECT_TRUE(holds(maximum(a, b), {2, 2}, {2, -4, 6, 6}));
    EXPECT_TRUE(holds(minimum(a, b), {2, 2}, {-7, -7, 2, -4}));
    EXPECT_TRUE(holds(mod(a, b), {2, 2}, {1, -3, 0, -2}));
    EXPECT_TRUE(holds(fmod(a, b), {2, 2}, {-1, -3, 0, 2}));
    EXPECT_TRUE(holds(where(a > 0, a, b), {2, 2}, {2, -4, 6, 6}));
  }
}

TEST_F(Binary, IntegersWrapAndStayExact) {
  const Tensor edges = Tensor::from<Index>({2}, {INT64_MAX, INT64_MIN});
  EXPECT_EQ((edges + 1).to_integers(), (Integers{INT64_MIN, INT64_MIN + 1}));
  EXPECT_EQ((edges / -1).to_integers(), (Integers{-INT64_MAX, INT64_MIN}));
  EXPECT_EQ(mod(edges, Tensor::from<Index>({}, {-1})).to_integers(), (Integers{0, 0}));
  EXPECT_TRUE(holds(equal(edges, edges - 1), {2}, {0, 0}));
  EXPECT_TRUE(holds(Tensor::from<std::uint8_t>({2}, {1, 200}) * 2 - 3, {2}, {255, 141}));
  const Tensor bases = Tensor::from<Index>({4}, {3, -1, 2, 1});
  EXPECT_EQ(power(bases, Tensor::from<Index>({4}, {39, -3, -1, INT64_MIN})).to_integers(),
            (Integers{4052555153018976267, -1, 0, 1}));
}

TEST_F(Binary, DividingIntegersByZeroIsAnErrorAtTheRead) {
  const Tensor x = Tensor::from<std::int32_t>({2}, {4, 0});
  EXPECT_TRUE(refuses([&] { (x / x).wait(); }, {"divide: an integer is divided by 0"}));
  EXPECT_TRUE(refuses([&] { mod(x, x).wait(); }, {"mod: an integer is divided by 0"}));
  EXPECT_TRUE(refuses([&] { power(x, x - 1).wait(); }, {"power: an integer is divided by 0"}));
}

TEST_F(Binary, ComparesAndCombines) {
  const Tensor x = Tensor::from({4}, {1, 2, 3, std::nanf("")});
  const Tensor two = Tensor::full({}, 2);
  EXPECT_EQ((x < 2).dtype(), DType::boolean);
  EXPECT_TRUE(holds(x < 2, {4}, {1, 0, 0, 0}));
  EXPECT_TRUE(holds(x <= 2, {4}, {1, 1, 0, 0}));
  EXPECT_TRUE(holds(x > 2, {4}, {0, 0, 1, 0}));
  EXPECT_TRUE(holds(x >= 2, {4}, {0, 1, 1, 0}));
  EXPECT_TRUE(holds(equal(x, two), {4}, {0, 1, 0, 0}));
  EXPECT_TRUE(holds(not_equal(x, two), {4}, {1, 0, 1, 1}));
  EXPECT_TRUE(holds(logical_and(x <= 2, x >= 2), {4}, {0, 1, 0, 0}));
  EXPECT_TRUE(holds(logical_or(x <= 2, x >= 2), {4}, {1, 1, 1, 0}));
  EXPECT_TRUE(holds(logical_xor(x <= 2, x >= 2), {4}, {1, 0, 1, 0}));
  EXPECT_TRUE(holds(logical_not(x < 2), {4}, {0, 1, 1, 1}));
}

TEST_F(Binary, TheFirstInputWinsATie) {
  const Tensor a = Tensor::from({3}, {1, 2, 3});
  const Tensor b = Tensor::full({3}, 2);
  Tape tape({a, b});
  const Gradients gradients = tape.gradients(maximum(a, b) + 10 * minimum(a, b));
  EXPECT_TRUE(holds(gradients[a], {3}, {10, 11, 1}));
  EXPECT_TRUE(holds(gradients[b], {3}, {1, 0, 10}));
}

TEST_F(Binary, PowersOfZeroHaveFiniteGradients) {
  const DispatchScope unchecked({.kernels = current_dispatch().kernels, .debug_check = false});
  const Tensor a = Tensor::full({3}, 0);
  const Tensor b = Tensor::from({3}, {0, 1, 2});
  Tape tape({a, b});
  const Gradients gradients = tape.gradients(power(a, b));
  EXPECT_TRUE(holds(gradients[a], {3}, {0, 1, 0}));
  EXPECT_TRUE(holds(gradients[b], {3}, {0, 0, 0}));
}

TEST_F(Binary, PreluScalesEachChannelByItsSlope) {
  const Tensor x = Tensor::from({2, 2}, {-2, 3, -4, -8});
  EXPECT_TRUE(holds(prelu(x, Tensor::from({2, 1}, {0.5, -1})), {2, 2}, {-1, 3, 4, 8}));
  EXPECT_TRUE(refuses([&] { prelu(x, Tensor::full({3, 2, 2}, 1)); },
                      {"prelu: slope is (3, 2, 2), but must broadcast to (2, 2)"}));
}

TEST_F(Binary, ANumberActsAsAScalarOfTheTensorsType) {
  for (const DType dtype : {DType::float32, DType::float64, DType::float16}) {
    const Tensor x = Draw(random, dtype).tensor({50}, 1, 2);
    const Tensor number = Tensor::full({}, 0.7, dtype);
    const double tolerance = dtype == DType::float32 ? 1e-6 : 0;  // Back ends have kernels for it.
    EXPECT_TRUE(near(0.7 + x, number + x, tolerance));
    EXPECT_TRUE(near(x - 0.7, x - number, tolerance));
    EXPECT_TRUE(near(0.7 - x, number - x, tolerance));
    EXPECT_TRUE(near(0.7 * x, number * x, tolerance));
    EXPECT_TRUE(near(x / 0.7, x / number, tolerance));
    EXPECT_TRUE(near(0.7 / x, number / x, tolerance));
  }
}

TEST_F(Binary, WritesInPlaceForEveryHandle) {
  Tensor x = Tensor::from({2}, {1, 2});
  const Tensor alias = x;
  const Tensor earlier = x * 1;
  (((x += 3) *= 4) -= 2) /= 2;
  EXPECT_TRUE(holds(alias, {2}, {7, 9}));
  const Tensor two = Tensor::full({}, 2);
  (((x += x) *= two) -= earlier) /= two;
  EXPECT_TRUE(holds(alias, {2}, {13.5, 17}));
  EXPECT_TRUE(holds(earlier, {2}, {1, 2}));
  EXPECT_TRUE(refuses([&] { x += Tensor::full({3, 2}, 1); }, {"+=: ", "(3, 2) into float32 (2)"}));
}

TEST_F(Binary, CastSaturatesRealsAndWrapsIntegers) {
  const Tensor x = Tensor::from({5}, {-1.9F, 1.9F, 300, -HUGE_VALF, std::nanf("")});
  EXPECT_TRUE(holds(cast(x, DType::int8), {5}, {-1, 1, 127, -128, 0}));
  const Tensor integers = Tensor::from<Index>({3}, {256, -1, 0});
  EXPECT_TRUE(holds(cast(integers, DType::uint8), {3}, {0, 255, 0}));
  EXPECT_TRUE(holds(cast(integers, DType::boolean), {3}, {1, 1, 0}));
  EXPECT_TRUE(holds(cast(Tensor::from({2}, {2049, 0.25}), DType::float16), {2}, {2048, 0.25}));
}

TEST_F(Binary, RefusesWhatDoesNotGoTogether) {
  const Tensor x = Tensor::full({2, 3}, 1);
  const Tensor bytes = cast(x, DType::uint8);
  EXPECT_TRUE(refuses([&] { x + Tensor::full({2}, 1); }, {"add: shapes (2, 3) and (2) do not"}));
  EXPECT_TRUE(refuses([&] { multiply(x, bytes); }, {"multiply: input 2 is uint8"}));
  EXPECT_TRUE(refuses([&] { bytes + 0.5; }, {"add: uint8 cannot hold 0.5"}));
  EXPECT_TRUE(refuses([&] { return bytes < 256; }, {"less: uint8 cannot hold 256"}));
  EXPECT_TRUE(refuses([&] { logical_or(x, x); }, {"logical_or: input 1 is float32"}));
  EXPECT_TRUE(refuses([&] { where(x, x, x); }, {"where: the condition is float32"}));
}

}  // namespace
}  // namespace oprt::test
