// SPDX-License-Identifier: Apache-2.0
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#include "dispatch/backends.h"
#include "oprt/autograd.h"
#include "oprt/ops/activation.h"
#include "oprt/ops/arithmetic.h"
#include "ops/unary_function.h"
#include "testing/assertions.h"
#include "testing/examples.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

struct Function {
  const char* name;
  Tensor (*apply)(const Tensor&);
  double at_three_quarters;  ///< Or at 1.75, if the range starts above 1.
  double at_minus_half = 0;  ///< If that is inside the range.
  float low = -6;
  float high = 6;
};

// clang-format off
constexpr std::array functions{
    Function{"negative", negative, -0.75, 0.5},
    Function{"abs", abs, 0.75, 0.5},
    Function{"sign", sign, 1, -1},
    Function{"square", square, 0.5625, 0.25},
    Function{"erf", erf, 0.7111556337, -0.5204998778},
    Function{"floor", floor, 0, -1},
    Function{"ceil", ceil, 1, 0},
    Function{"round", round, 1, 0},
    Function{"sin", sin, 0.68163876, -0.4794255386},
    Function{"cos", cos, 0.7316888689, 0.8775825619},
    Function{"atan", atan, 0.6435011088, -0.463647609},
    Function{"sinh", sinh, 0.8223167319, -0.5210953055},
    Function{"cosh", cosh, 1.294683285, 1.127625965},
    Function{"asinh", asinh, std::numbers::ln2, -0.4812118251},
    Function{"exp", exp, 2.117000017, 0.6065306597},
    Function{"relu", relu, 0.75, 0},
    Function{"sigmoid", sigmoid, 0.6791786992, 0.3775406688},
    Function{"tanh", tanh, 0.6351489524, -0.4621171573},
    Function{"softsign", softsign, 0.4285714286, -0.3333333333},
    Function{"selu", selu, 0.7880257405, -0.6917581878},
    Function{"softplus", softplus, 1.136871006, 0.4740769842},
    Function{"gelu", gelu, 0.5800294857, -0.1542687694},
    Function{"silu", silu, 0.5093840244, -0.1887703344},
    Function{"hard_swish", hard_swish, 0.46875, -0.2083333333},
    Function{"reciprocal", reciprocal, 1.333333333, 0, 0.25},
    Function{"sqrt", sqrt, 0.8660254038, 0, 0.25},
    Function{"log", log, -0.2876820725, 0, 0.25},
    Function{"acosh", acosh, 1.15881036, 0, 1.25},
    Function{"tan", tan, 0.9315964599, -0.5463024898, -1, 1},
    Function{"asin", asin, 0.848062079, -0.5235987756, -0.875, 0.875},
    Function{"acos", acos, 0.7227342478, 2.094395102, -0.875, 0.875},
    Function{"atanh", atanh, 0.9729550745, -0.5493061443, -0.875, 0.875},
    Function{"clip", [](const Tensor& x) { return clip(x, -0.25, 2); }, 0.75, -0.25},
    Function{"leaky_relu", [](const Tensor& x) { return leaky_relu(x, 0.125); }, 0.75, -0.0625},
    Function{"elu", [](const Tensor& x) { return elu(x, 1.5); }, 0.75, -0.5902040104},
    Function{"hard_sigmoid", [](const Tensor& x) { return hard_sigmoid(x, 0.25); }, 0.6875, 0.375},
};
// clang-format on

OPERATOR_EXAMPLES() {
  for (const Function& f : functions) {
    const ExampleCall call = [f](Inputs x) { return f.apply(x[0]); };
    examples.push_back({f.name,
                        [=](const Draw& draw) -> Example {
                          return {{draw.tensor(draw.shape(0), f.low, f.high)}, call};
                        },
                        [=]() -> LargeExample { return {{blank({huge})}, call, {{huge}}}; }});
  }
}

Tensor gradient_of(Tensor (*apply)(const Tensor&), const std::vector<float>& values) {
  const Tensor x = Tensor::from({std::ssize(values)}, values);
  Tape tape(std::vector{x});
  return tape.gradients(apply(x))[x];
}

class Unary : public BackendTest {};

TEST_F(Unary, GivesKnownValuesInEveryFloatingType) {
  for (const auto& [dtype, tolerance] :
       {std::pair{DType::float64, 1e-9}, {DType::float32, 1e-5}, {DType::float16, 1e-3}}) {
    for (const Function& f : functions) {
      const double x = f.low < 1 ? 0.75 : 1.75;
      EXPECT_NEAR(f.apply(Tensor::full({}, x, dtype)).item(), f.at_three_quarters, tolerance)
          << f.name;
      if (f.low > 0) continue;
      EXPECT_NEAR(f.apply(Tensor::full({}, -0.5, dtype)).item(), f.at_minus_half, tolerance)
          << f.name;
    }
  }
}

TEST_F(Unary, TheReferencePassesNanOn) {
  const DispatchScope reference(
      {.kernels = find_kernels(Backend::reference), .debug_check = false});
  const Tensor x = Tensor::full({}, std::numeric_limits<float>::quiet_NaN());
  for (const Function& f : functions) EXPECT_TRUE(std::isnan(f.apply(x).item())) << f.name;
}

TEST_F(Unary, ActivationsDoNotOverflow) {
  const Tensor x = Tensor::from({2}, {-1e4, 1e4});
  EXPECT_TRUE(holds(sigmoid(x), {2}, {0, 1}, 1e-6));
  EXPECT_TRUE(holds(tanh(x), {2}, {-1, 1}, 1e-6));
  for (const auto ramp : {softplus, gelu, silu, hard_swish}) {
    EXPECT_TRUE(holds(ramp(x), {2}, {0, 1e4}, 1e-2));
    EXPECT_TRUE(holds(gradient_of(ramp, {-1e4, 1e4}), {2}, {0, 1}, 1e-6));
  }
}

TEST_F(Unary, ActivationChoosesByKind) {
  const Tensor x = random.uniform({9}, -3, 3);
  EXPECT_TRUE(near(activation(x, ActivationKind::relu), relu(x)));
  EXPECT_TRUE(near(activation(x, ActivationKind::sigmoid), sigmoid(x)));
  EXPECT_TRUE(near(activation(x, ActivationKind::tanh), tanh(x)));
  EXPECT_TRUE(near(activation(x, ActivationKind::softplus), softplus(x)));
  EXPECT_TRUE(near(activation(x, ActivationKind::softsign), softsign(x)));
}

TEST_F(Unary, KinksHaveTheDocumentedGradient) {
  EXPECT_TRUE(holds(gradient_of(relu, {-1, 0, 1}), {3}, {0, 0, 1}));
  EXPECT_TRUE(holds(gradient_of(abs, {-1, 0, 1}), {3}, {-1, 0, 1}));
  const auto clipped = [](const Tensor& x) { return clip(x, 0.1, 0.7); };
  EXPECT_TRUE(holds(gradient_of(clipped, {0, 0.1F, 0.5, 0.7F, 1}), {5}, {0, 0, 1, 0, 0}));
}

TEST_F(Unary, RoundsHalvesToEven) {
  EXPECT_TRUE(holds(round(Tensor::from({4}, {0.5, 1.5, 2.5, -1.5})), {4}, {0, 2, 2, -2}));
}

TEST_F(Unary, IntegersStayExactAndWrap) {
  constexpr Index odd = (Index{1} << 53) + 1;  // No double holds it.
  const Tensor x = Tensor::from<Index>({3}, {-odd, 0, INT64_MIN});
  EXPECT_EQ(abs(x).to_integers(), (std::vector<Index>{odd, 0, INT64_MIN}));
  EXPECT_EQ(negative(x).to_integers(), (std::vector<Index>{odd, 0, INT64_MIN}));
  EXPECT_EQ(sign(x).to_integers(), (std::vector<Index>{-1, 0, -1}));
  EXPECT_EQ(clip(x, -HUGE_VAL, -1).to_integers(), (std::vector<Index>{-odd, -1, INT64_MIN}));
  const Tensor small = Tensor::from<std::int8_t>({2}, {-12, 3});
  EXPECT_TRUE(holds(square(small), {2}, {-112, 9}));
  EXPECT_TRUE(holds(relu(small), {2}, {0, 3}));
  EXPECT_TRUE(holds(clip(small, 200, 300), {2}, {127, 127}));
}

TEST_F(Unary, RefusesTypesAndParametersThatMakeNoSense) {
  const Tensor integers = Tensor::full({2}, 1, DType::int32);
  const Tensor x = Tensor::full({2}, 1);
  EXPECT_TRUE(refuses([&] { exp(integers); }, {"exp: input 1 is int32"}));
  EXPECT_TRUE(refuses([&] { abs(x > 0); }, {"abs: input 1 is boolean"}));
  EXPECT_TRUE(refuses([&] { clip(integers, 0.5, 2); }, {"clip: int32 cannot hold 0.5"}));
  EXPECT_TRUE(refuses([&] { clip(x, 0, std::nan("")); }, {"clip: ", "high=nan"}));
  EXPECT_TRUE(refuses([&] { leaky_relu(x, HUGE_VALF); }, {"leaky_relu: ", "slope=inf"}));
}

TEST(UnaryFunction, ToleranceIsTightAndCarriesThatOfTheArgument) {
  using Kind = ops::UnaryFunction::Kind;
  for (int kind = 0; kind <= static_cast<int>(Kind::atanh); ++kind) {
    const ops::UnaryFunction f{static_cast<Kind>(kind), 0.25, 1};
    const double x = f.kind == Kind::acosh ? 1.5 : 0.5;
    EXPECT_LT(f.tolerance(x), 1e-5) << f.name();
    EXPECT_LT(f.derivative_tolerance(x), 2e-5) << f.name();
  }
  const ops::UnaryFunction relu{Kind::relu};
  EXPECT_EQ(relu.tolerance(-1, 0.25), 0);
  EXPECT_EQ(relu.tolerance(-0.125, 0.25), 0.125);
  EXPECT_EQ(relu.tolerance(1, 0.25), 0.25);
}

}  // namespace
}  // namespace oprt::test
