// SPDX-License-Identifier: Apache-2.0
#include "ops/resize_taps.h"

#include <algorithm>
#include <numeric>

#include "core/text.h"
#include "oprt/error.h"
#include "ops/checks.h"
#include "ops/cubic.h"
#include "ops/enum_name.h"
#include "ops/number.h"
#include "ops/rounding.h"

namespace oprt::ops {
namespace {

/// One axis. Its scale is kept as a fraction, so that with given sizes ties are exact.
struct Stretch {
  std::size_t axis;
  Index from;
  Index to;
  double numerator;
  double denominator;

  double scale() const { return numerator / denominator; }
};

double position_of(Index output, const Stretch& s, Coordinates coordinates) {
  const auto o = static_cast<double>(output);
  const double centre = (o + 0.5) * s.denominator / s.numerator;
  switch (coordinates) {
    case Coordinates::half_pixel:
      return centre - 0.5;
    case Coordinates::pytorch_half_pixel:
      return s.to == 1 ? 0 : centre - 0.5;
    case Coordinates::align_corners:
      return s.to == 1 ? 0 : o * static_cast<double>(s.from - 1) / static_cast<double>(s.to - 1);
    case Coordinates::asymmetric:
      return o * s.denominator / s.numerator;
    case Coordinates::shifted_half_pixel:
      break;
  }
  return centre;
}

double nearest_to(double position, NearestRounding rounding) {
  if (rounding == NearestRounding::half_down) return std::ceil(position - 0.5);
  if (rounding == NearestRounding::half_up) return std::floor(position + 0.5);
  return rounding == NearestRounding::floor ? std::floor(position) : std::ceil(position);
}

void add_taps(double position, Index length, const ResizeOptions& options,
              std::vector<ResizeTap>& taps) {
  const auto inside = [&](Index i) { return std::clamp<Index>(i, 0, length - 1); };
  if (options.interpolation == Interpolation::nearest) {
    taps.push_back({inside(static_cast<Index>(nearest_to(position, options.rounding))), 1});
    return;
  }
  const Index reach = options.interpolation == Interpolation::cubic ? 2 : 1;
  const auto below = static_cast<Index>(std::floor(position));
  const std::size_t first = taps.size();
  double total = 0;
  for (Index i = below + 1 - reach; i <= below + reach; ++i) {
    const double distance = std::fabs(position - static_cast<double>(i));
    const double weight =
        reach == 2 ? cubic_weight(distance, options.cubic_coefficient) : 1 - distance;
    // A tap of no weight would still spread an infinity.
    if (weight == 0 || (options.exclude_outside && i != inside(i))) continue;
    taps.push_back({inside(i), weight});
    total += weight;
  }
  if (!options.exclude_outside) return;
  for (std::size_t i = first; i < taps.size(); ++i) taps[i].weight /= total;
}

ResizePass pass_of(const Stretch& s, const ResizeOptions& options) {
  ResizePass pass{.from = {}, .starts = {0}, .taps = {}};
  for (Index o = 0; o < s.to; ++o) {
    add_taps(position_of(o, s, options.coordinates), s.from, options, pass.taps);
    pass.starts.push_back(std::ssize(pass.taps));
  }
  return pass;
}

ResizePass transposed(const ResizePass& pass, Index sources) {
  ResizePass result{.from = {}, .starts = std::vector<Index>(sources + 1), .taps = pass.taps};
  for (const ResizeTap& tap : pass.taps) ++result.starts[tap.source + 1];
  std::partial_sum(result.starts.begin(), result.starts.end(), result.starts.begin());
  std::vector<Index> next = result.starts;
  for (Index o = 0; o < pass.length(); ++o) {
    for (Index i = pass.starts[o]; i < pass.starts[o + 1]; ++i) {
      result.taps[next[pass.taps[i].source]++] = {o, pass.taps[i].weight};
    }
  }
  return result;
}

/// The most taps that one output has, and 1 at least.
double most_taps(const ResizePass& pass) {
  Index most = 1;
  for (Index o = 0; o < pass.length(); ++o)
    most = std::max(most, pass.starts[o + 1] - pass.starts[o]);
  return static_cast<double>(most);
}

Index scaled_length(Index length, double scale) {
  if (!std::isfinite(scale) || scale <= 0) {
    throw Error(concat("a scale is ", scale, ", but must be finite and positive"));
  }
  const double result = static_cast<double>(length) * scale;
  if (result >= 0x1p63) throw Error(concat(length, " times ", scale, " overflows 64 bits"));
  return static_cast<Index>(result);
}

std::vector<Stretch> stretches_of(const Shape& x, const ResizeOptions& options) {
  if (options.size.empty() == options.scale.empty()) throw Error("give either size or scale");
  const std::size_t count = options.size.size() + options.scale.size();
  if (count > x.rank()) throw Error(concat("shape ", x, " has no ", count, " axes to resize"));
  std::vector<Stretch> stretches;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t axis = x.rank() - count + i;
    const Index from = x[axis];
    if (options.size.empty()) {
      stretches.push_back({axis, from, scaled_length(from, options.scale[i]), options.scale[i], 1});
      continue;
    }
    const Index to = options.size[i];
    require_at_least("a size", to, 0);
    if (from == 0 && to > 0) throw Error(concat("an empty axis cannot be resized to ", to));
    stretches.push_back({axis, from, to, static_cast<double>(to), static_cast<double>(from)});
  }
  return stretches;
}

}  // namespace

Shape resized_shape(const Shape& x, const ResizeOptions& options) {
  require_enumerator("interpolation", options.interpolation, Interpolation::cubic);
  require_enumerator("coordinates", options.coordinates, Coordinates::shifted_half_pixel);
  require_enumerator("rounding", options.rounding, NearestRounding::ceil);
  require_finite("cubic_coefficient", options.cubic_coefficient);
  std::vector<Index> lengths(x.begin(), x.end());
  for (const Stretch& s : stretches_of(x, options)) lengths[s.axis] = s.to;
  return Shape(lengths);
}

ResizePlan plan_resize(const Shape& x, const ResizeOptions& options, bool transpose) {
  std::vector<Stretch> stretches = stretches_of(x, options);
  std::erase_if(stretches, [](const Stretch& s) { return s.scale() == 1; });
  if (stretches.empty()) return {.passes = {{{x.elements(), 1, 1}, {0, 1}, {{0, 1}}}}};

  ResizePlan plan{.passes = {}, .planes = split_at(x, static_cast<Index>(stretches[0].axis)).outer};
  std::ranges::sort(stretches, {}, &Stretch::scale);
  if (transpose) std::ranges::reverse(stretches);
  const Shape start = transpose ? resized_shape(x, options) : x;
  std::vector<Index> lengths(start.begin(), start.end());
  double terms = 1;
  double roundings = 0;
  for (const Stretch& s : stretches) {
    ResizePass pass = pass_of(s, options);
    if (transpose) pass = transposed(pass, s.from);
    pass.from = split_at(Shape(lengths), static_cast<Index>(s.axis));
    lengths[s.axis] = pass.length();
    terms *= most_taps(pass);
    // A kernel's weights come from positions in float32, whose error grows along the axis.
    if (options.interpolation != Interpolation::nearest) {
      roundings += 8 + 4 * static_cast<double>(s.from);
    }
    plan.passes.push_back(std::move(pass));
  }
  plan.error = unit_roundoff * terms * (roundings + terms - 1);
  return plan;
}

}  // namespace oprt::ops
