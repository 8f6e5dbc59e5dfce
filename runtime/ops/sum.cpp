// SPDX-License-Identifier: Apache-2.0
#include "ops/sum.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace oprt::ops {
namespace {

/// The sum of f(a[i] * b[i]). Separate partial sums let the compiler use vector instructions.
double sum_products(std::span<const float> a, std::span<const float> b, auto f) {
  constexpr std::size_t lanes = 8;
  std::array<double, lanes> partial{};
  std::size_t i = 0;
  for (; i + lanes <= a.size(); i += lanes) {
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      partial[lane] += f(static_cast<double>(a[i + lane]) * b[i + lane]);
    }
  }
  double total = 0;
  for (; i < a.size(); ++i) total += f(static_cast<double>(a[i]) * b[i]);
  for (const double part : partial) total += part;
  return total;
}

constexpr auto same = [](double term) { return term; };
constexpr auto absolute = [](double term) { return std::abs(term); };

}  // namespace

void Sum::add(double term) {
  value += term;
  magnitude += std::abs(term);
  ++terms;
}

double Sum::tolerance() const {
  const double roundings = static_cast<double>(terms) + 2;
  const double worst_case = roundings * magnitude;
  // For a long sum of mixed signs the worst case is wider than the sum itself, and would pass
  // anything. Independent roundings grow only with the square root of their number, and 4 is over
  // ten standard deviations. Alike terms round alike, but then they also pile up in `value`.
  const double realistic = 4 * std::sqrt(roundings) * magnitude + roundings * std::abs(value);
  return unit_roundoff * std::min(worst_case, realistic);
}

float dot(std::span<const float> a, std::span<const float> b, float bias) {
  return static_cast<float>(sum_products(a, b, same) + bias);
}

float dot_tolerance(std::span<const float> a, std::span<const float> b, float bias) {
  Sum sum{.value = sum_products(a, b, same),
          .magnitude = sum_products(a, b, absolute),
          .terms = static_cast<std::int64_t>(a.size())};
  sum.add(bias);
  return static_cast<float>(sum.tolerance());
}

}  // namespace oprt::ops
