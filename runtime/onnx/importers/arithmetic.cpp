// SPDX-License-Identifier: Apache-2.0
#include "oprt/ops/arithmetic.h"

#include <limits>

#include "onnx/importers/tensors.h"
#include "onnx/types.h"

namespace oprt::onnx {
namespace {

using Binary = Tensor (*)(const Tensor&, const Tensor&);
constexpr double infinity = std::numeric_limits<double>::infinity();

/// Before opset 7, `axis` says where the second input's axes lie among the first's.
template <Binary function>
Tensors binary(const Node& node) {
  const Tensor a = node.input(0);
  const Tensor b = node.input(1);
  const bool is_placed = node.flag("broadcast") && node.has("axis");
  return {function(a, is_placed ? aligned(b, a, node.integer("axis")) : b)};
}

template <Binary function>
Tensors fold(const Node& node) {
  Tensor result;
  for (const Tensor& x : node.all_inputs()) result = result.defined() ? function(result, x) : x;
  return {result};
}

Tensors average(const Node& node) {
  return {fold<add>(node).front() / static_cast<double>(node.all_inputs().size())};
}

/// The result has the type of the base.
Tensor mixed_power(const Tensor& base, const Tensor& exponent) {
  const bool needs_fractions = !is_floating(base.dtype()) && is_floating(exponent.dtype());
  const DType dtype = needs_fractions ? DType::float64 : base.dtype();
  return as_type(power(as_type(base, dtype), as_type(exponent, dtype)), base.dtype());
}

Tensors remainder(const Node& node) {
  return node.flag("fmod") ? binary<fmod>(node) : binary<mod>(node);
}

Tensors error_function(const Node& node) {
  return {erf(node.floating_input(0))};
}

Tensors limit(const Node& node) {
  Tensor x = node.input(0);
  const Tensor low = node.has("min") ? scalar_like(x, node.number("min")) : node.optional_input(1);
  const Tensor high = node.has("max") ? scalar_like(x, node.number("max")) : node.optional_input(2);
  const auto is_known = [](const Tensor& bound) {
    return !bound.defined() || !bound.is_placeholder();
  };
  if (is_floating(x.dtype()) && is_known(low) && is_known(high)) {
    const double least = low.defined() ? low.item() : -infinity;
    const double most = high.defined() ? high.item() : infinity;
    if (least <= most) return {clip(x, least, most)};
  }
  if (low.defined()) x = maximum(x, low);
  return {high.defined() ? minimum(x, high) : x};
}

Tensors is_nan(const Node& node) {
  return {not_equal(node.input(0), node.input(0))};
}

Tensors is_infinite(const Node& node) {
  const Tensor x = node.floating_input(0);
  const auto is = [&](std::string_view sign, double value) {
    const double nothing = std::numeric_limits<double>::quiet_NaN();
    return equal(x, scalar_like(x, node.flag(sign, true) ? value : nothing));
  };
  return {logical_or(is("detect_negative", -infinity), is("detect_positive", infinity))};
}

Tensors choose(const Node& node) {
  return {where(node.input(0), node.input(1), node.input(2))};
}

Tensors convert(const Node& node) {
  if (node.opset() < 6) refuse("Cast before opset 6");
  return {as_type(node.input(0), dtype_of_code(node.integer("to")))};
}

Tensors convert_like(const Node& node) {
  return {as_type(node.input(0), node.input(1).dtype())};
}

constexpr std::string_view old_broadcast = "axis broadcast";
constexpr std::string_view float8_only = "round_mode saturate";

constexpr auto table = std::to_array<Importer>({
    {"Abs", unary<abs>},
    {"Acos", unary<acos>},
    {"Acosh", unary<acosh>},
    {"Add", binary<add>, 2, old_broadcast},
    {"And", binary<logical_and>, 2, old_broadcast},
    {"Asin", unary<asin>},
    {"Asinh", unary<asinh>},
    {"Atan", unary<atan>},
    {"Atanh", unary<atanh>},
    {"Cast", convert, 1, "round_mode saturate to"},
    {"CastLike", convert_like, 2, float8_only},
    {"Ceil", unary<ceil>},
    {"Clip", limit, 3, "max min"},
    {"Cos", unary<cos>},
    {"Cosh", unary<cosh>},
    {"Div", binary<divide>, 2, old_broadcast},
    {"Equal", binary<equal>, 2, old_broadcast},
    {"Erf", error_function},
    {"Exp", unary<exp>},
    {"Floor", unary<floor>},
    {"Greater", binary<greater>, 2, old_broadcast},
    {"GreaterOrEqual", binary<greater_equal>, 2},
    {"IsInf", is_infinite, 1, "detect_negative detect_positive"},
    {"IsNaN", is_nan},
    {"Less", binary<less>, 2, old_broadcast},
    {"LessOrEqual", binary<less_equal>, 2},
    {"Log", unary<log>},
    {"Max", fold<maximum>, Importer::any_number},
    {"Mean", average, Importer::any_number},
    {"Min", fold<minimum>, Importer::any_number},
    {"Mod", remainder, 2, "fmod"},
    {"Mul", binary<multiply>, 2, old_broadcast},
    {"Neg", unary<negative>},
    {"Not", unary<logical_not>},
    {"Or", binary<logical_or>, 2, old_broadcast},
    {"Pow", binary<mixed_power>, 2, old_broadcast},
    {"Reciprocal", unary<reciprocal>},
    {"Round", unary<round>},
    {"Sign", unary<sign>},
    {"Sin", unary<sin>},
    {"Sinh", unary<sinh>},
    {"Sqrt", unary<sqrt>},
    {"Sub", binary<subtract>, 2, old_broadcast},
    {"Sum", fold<add>, Importer::any_number},
    {"Tan", unary<tan>},
    {"Where", choose, 3},
    {"Xor", binary<logical_xor>, 2, old_broadcast},
});

}  // namespace

Importers arithmetic_importers() {
  return table;
}

}  // namespace oprt::onnx
