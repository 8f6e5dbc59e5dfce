// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>
#include <string_view>

#include "oprt/ops.h"
#include "oprt/shape.h"

// Attributes and shapes, checked and resolved into plain numbers. The reference and every kernel
// read these and never the raw attributes, so they cannot understand an attribute differently.

namespace oprt::ops {

/// A shape seen as (outer, length, inner) around one of its axes.
struct AxisSplit {
  std::int64_t outer;
  std::int64_t length;
  std::int64_t inner;
};

/// A negative `axis` counts from the end. Throws Error if there is no such axis.
AxisSplit split_at(const Shape& shape, std::int64_t axis);

/// A window sliding along one spatial axis. Output `o` reads the inputs
/// o * stride - padding + k * dilation, for k below `window`.
struct Slide {
  std::int64_t input;
  std::int64_t window;
  std::int64_t stride;
  std::int64_t padding;
  std::int64_t dilation;
  std::int64_t output;
};

/// A window sliding over images (batch, channels, rows, columns).
struct Windows {
  std::int64_t batch;
  std::int64_t channels;
  Slide rows;
  Slide columns;
};

/// Throws Error if `images` does not have four axes.
void require_images(const Shape& images);

/// Throws Error for an attribute of the wrong length or sign, or a window that does not fit.
Windows slide_over(const Shape& images, const PerAxis& window, const PerAxis& stride,
                   const PerAxis& padding, const PerAxis& dilation);

/// Throws Error unless `actual` is a vector of `length` values.
void require_vector(std::string_view name, const Shape& actual, std::int64_t length);

}  // namespace oprt::ops
