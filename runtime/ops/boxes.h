// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cmath>
#include <span>
#include <string_view>

#include "core/elements.h"
#include "oprt/ops/detection.h"

namespace oprt::ops {

struct Box {
  double left;
  double top;
  double right;
  double bottom;

  OPRT_PORTABLE static Box around(double x, double y, double width, double height) {
    return {x - width / 2, y - height / 2, x + width / 2, y + height / 2};
  }

  /// From four elements, starting at `i`.
  OPRT_PORTABLE static Box read(const Reader& from, Index i) {
    return {from[i], from[i + 1], from[i + 2], from[i + 3]};
  }

  OPRT_PORTABLE void write(const Writer& to, Index i) const {
    to.set(i, left);
    to.set(i + 1, top);
    to.set(i + 2, right);
    to.set(i + 3, bottom);
  }

  OPRT_PORTABLE double x() const { return (left + right) / 2; }
  OPRT_PORTABLE double y() const { return (top + bottom) / 2; }
  OPRT_PORTABLE double width() const { return right - left; }
  OPRT_PORTABLE double height() const { return bottom - top; }
  OPRT_PORTABLE double area() const { return width() * height(); }

  OPRT_PORTABLE static double smaller(double a, double b) { return b < a ? b : a; }
  OPRT_PORTABLE static double larger(double a, double b) { return b > a ? b : a; }

  /// To the image.
  OPRT_PORTABLE Box clipped() const {
    const auto clip = [](double side) { return smaller(larger(side, 0), 1); };
    return {clip(left), clip(top), clip(right), clip(bottom)};
  }

  /// Intersection over union. It is 0 if a box is inside out, or not finite.
  OPRT_PORTABLE double overlap(const Box& other) const {
    const Box shared{larger(left, other.left), larger(top, other.top), smaller(right, other.right),
                     smaller(bottom, other.bottom)};
    if (shared.width() <= 0 || shared.height() <= 0) return 0;
    const double ratio = shared.area() / (area() + other.area() - shared.area());
    return ratio > 0 ? ratio : 0;
  }
};

/// Orders positions by their `scores`, highest first, and then earliest first.
struct ScoreOrder {
  const double* scores;  ///< Not NaN.

  OPRT_PORTABLE bool operator()(Index i, Index j) const {
    return scores[i] == scores[j] ? i < j : scores[i] > scores[j];
  }
};

/// The number of boxes in `priors`, which must be (1, priors, 4).
Index count_priors(const Shape& priors);

/// Throws Error unless `shape` is (N, classes + 1, priors), with one class at least.
void require_class_scores(std::string_view name, const Shape& shape, Index priors);

void require_positive_values(std::string_view name, std::span<const float> values);
void require_number(std::string_view name, float value);

}  // namespace oprt::ops
