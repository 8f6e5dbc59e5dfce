// SPDX-License-Identifier: Apache-2.0
#include "ops/pooling.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/text.h"
#include "dispatch/invoke.h"
#include "oprt/error.h"
#include "ops/sum.h"

namespace oprt::ops {
namespace {

/// The pixels of one window, without its padding.
struct Summary {
  float max = -std::numeric_limits<float>::infinity();
  Sum sum;
};

std::pair<std::int64_t, std::int64_t> covered(const Slide& slide, std::int64_t output) {
  const std::int64_t start = output * slide.stride - slide.padding;
  return {std::max<std::int64_t>(start, 0), std::min(start + slide.window, slide.input)};
}

Summary summarise(const Windows& g, const float* plane, std::int64_t row, std::int64_t column) {
  const auto [top, bottom] = covered(g.rows, row);
  const auto [left, right] = covered(g.columns, column);
  Summary summary;
  for (std::int64_t y = top; y < bottom; ++y) {
    for (std::int64_t x = left; x < right; ++x) {
      const float value = plane[y * g.columns.input + x];
      if (value > summary.max || std::isnan(value)) summary.max = value;
      summary.sum.add(value);
    }
  }
  return summary;
}

/// Sets each output to f(summary of its window, divisor of an average).
void pool(const Pooling::Geometry& g, const Call& call, auto f) {
  const double area = static_cast<double>(g.rows.window) * static_cast<double>(g.columns.window);
  const float* plane = call.input(0).data();
  float* y = call.output().data();
  for (std::int64_t i = 0; i < g.batch * g.channels; ++i) {
    for (std::int64_t row = 0; row < g.rows.output; ++row) {
      for (std::int64_t column = 0; column < g.columns.output; ++column) {
        const Summary summary = summarise(g, plane, row, column);
        const double divisor = g.count_padding ? area : static_cast<double>(summary.sum.terms);
        *y++ = static_cast<float>(f(summary, divisor));
      }
    }
    plane += g.rows.input * g.columns.input;
  }
}

std::string kind_name(PoolingKind kind) {
  if (kind == PoolingKind::max) return "max";
  return kind == PoolingKind::average ? "average" : to_text(static_cast<int>(kind));
}

}  // namespace

Pooling::Geometry Pooling::geometry(const Shape& x) const {
  const PoolingOptions& o = options_;
  if (o.kind != PoolingKind::max && o.kind != PoolingKind::average) {
    throw Error("there is no such kind");
  }
  if (o.global && !(o.window.empty() && o.stride.empty() && o.padding.empty())) {
    throw Error("global pooling takes no window, stride or padding");
  }
  if (!o.global && o.window.empty()) throw Error("a window is required unless pooling is global");
  require_images(x);
  const Windows g =
      slide_over(x, o.global ? PerAxis{x[2], x[3]} : o.window, o.stride, o.padding, {});
  if (g.rows.padding >= g.rows.window || g.columns.padding >= g.columns.window) {
    throw Error(concat("padding ", o.padding, " must be less than window ", o.window));
  }
  return {g, o.kind, o.count_padding};
}

std::string Pooling::attributes() const {
  return concat("kind=", kind_name(options_.kind), " window=", options_.window,
                " stride=", options_.stride, " padding=", options_.padding,
                " global=", options_.global, " count_padding=", options_.count_padding);
}

std::vector<Shape> Pooling::output_shapes(std::span<const Shape> inputs) const {
  const Geometry g = geometry(inputs[0]);
  return {Shape{g.batch, g.channels, g.rows.output, g.columns.output}};
}

void Pooling::reference(const Call& call) const {
  pool(geometry(call.input_shape(0)), call, [this](const Summary& window, double divisor) {
    return options_.kind == PoolingKind::max ? window.max : window.sum.value / divisor;
  });
}

void Pooling::tolerance(const Call& call) const {
  pool(geometry(call.input_shape(0)), call, [this](const Summary& window, double divisor) {
    return options_.kind == PoolingKind::max ? 0 : window.sum.tolerance() / divisor;
  });
}

}  // namespace oprt::ops

oprt::Tensor oprt::pooling(const Tensor& x, const PoolingOptions& options) {
  return invoke<ops::Pooling>({x}, options);
}
