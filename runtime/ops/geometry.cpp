// SPDX-License-Identifier: Apache-2.0
#include "ops/geometry.h"

#include <array>

#include "core/text.h"
#include "oprt/error.h"

namespace oprt::ops {
namespace {

using Pair = std::array<std::int64_t, 2>;

/// The least valid value is also the default.
Pair resolve(std::string_view name, const PerAxis& values, std::int64_t least) {
  if (values.empty()) return {least, least};
  if (values.size() != 2) {
    throw Error(concat(name, " ", values, " must have 2 values, for height and width"));
  }
  if (values[0] < least || values[1] < least) {
    throw Error(concat(name, " ", values, " must be at least ", least));
  }
  return {values[0], values[1]};
}

Slide slide(std::int64_t input, std::int64_t window, std::int64_t stride, std::int64_t padding,
            std::int64_t dilation) {
  std::int64_t padded = 0;
  std::int64_t reach = 0;
  if (__builtin_mul_overflow(padding, 2, &padded) ||
      __builtin_add_overflow(padded, input, &padded) ||
      __builtin_mul_overflow(window - 1, dilation, &reach) ||
      __builtin_add_overflow(reach, 1, &reach)) {
    throw Error("the padded input or the dilated window overflows 64 bits");
  }
  if (reach > padded) {
    throw Error(concat("a window that spans ", reach, " does not fit a padded input of ", padded));
  }
  return {input, window, stride, padding, dilation, (padded - reach) / stride + 1};
}

}  // namespace

AxisSplit split_at(const Shape& shape, std::int64_t axis) {
  const auto rank = static_cast<std::int64_t>(shape.rank());
  if (axis < -rank || axis >= rank) throw Error(concat("shape ", shape, " has no axis ", axis));
  const auto chosen = static_cast<std::size_t>(axis < 0 ? axis + rank : axis);
  AxisSplit split{.outer = 1, .length = shape[chosen], .inner = 1};
  for (std::size_t i = 0; i < chosen; ++i) split.outer *= shape[i];
  for (std::size_t i = chosen + 1; i < shape.rank(); ++i) split.inner *= shape[i];
  return split;
}

void require_images(const Shape& images) {
  if (images.rank() != 4) {
    throw Error(concat("the input is ", images, ", but must be (batch, channels, height, width)"));
  }
}

Windows slide_over(const Shape& images, const PerAxis& window, const PerAxis& stride,
                   const PerAxis& padding, const PerAxis& dilation) {
  require_images(images);
  if (images[2] == 0 || images[3] == 0) throw Error("the images have no pixels");
  const Pair windows = resolve("window", window, 1);
  const Pair strides = resolve("stride", stride, 1);
  const Pair paddings = resolve("padding", padding, 0);
  const Pair dilations = resolve("dilation", dilation, 1);
  return {.batch = images[0],
          .channels = images[1],
          .rows = slide(images[2], windows[0], strides[0], paddings[0], dilations[0]),
          .columns = slide(images[3], windows[1], strides[1], paddings[1], dilations[1])};
}

void require_vector(std::string_view name, const Shape& actual, std::int64_t length) {
  if (const Shape expected{length}; actual != expected) {
    throw Error(concat(name, " is ", actual, ", but must be ", expected));
  }
}

}  // namespace oprt::ops
