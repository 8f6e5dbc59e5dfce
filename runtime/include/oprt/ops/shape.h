// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "oprt/tensor.h"

// These take any type. Each gives a new array, never a view: writing to one leaves the other alone.

namespace oprt {

/// The shape and type of `x`, with `value` in every element.
Tensor full_like(const Tensor& x, double value);

/// A vector from `start` in steps of `step`, up to but not including `stop`.
Tensor arange(double start, double stop, double step = 1, DType dtype = DType::float32);

/// One length may be -1, for whatever is left.
Tensor reshape(const Tensor& x, const std::vector<std::int64_t>& lengths);
Tensor reshape_like(const Tensor& x, const Tensor& model);

/// A matrix whose rows are the axes before `axis`.
Tensor flatten(const Tensor& x, std::int64_t axis = 1);

/// Drops these axes of length 1, or all such.
Tensor squeeze(const Tensor& x, const Axes& axes = {});

/// Adds axes of length 1, at these positions of the result.
Tensor unsqueeze(const Tensor& x, const Axes& axes);

/// Axis i of the result is axis `order[i]` of `x`. By default the axes are reversed.
Tensor transpose(const Tensor& x, const Axes& order = {});

Tensor broadcast_to(const Tensor& x, const Shape& shape);

/// Repeats the whole of `x`, with a count for each axis.
Tensor tile(const Tensor& x, const std::vector<std::int64_t>& repeats);

/// As Python's begin:end:step. Negative positions count from the end, and any is clamped.
struct Range {
  std::int64_t axis = 0;
  std::int64_t begin = 0;
  std::int64_t end = std::numeric_limits<std::int64_t>::max();
  std::int64_t step = 1;
};

/// Axes without a range stay whole.
Tensor slice(const Tensor& x, const std::vector<Range>& ranges);

Tensor flip(const Tensor& x, const Axes& axes);
Tensor concatenate(const std::vector<Tensor>& parts, std::int64_t axis);

/// Joins tensors of one shape along a new axis.
Tensor stack(const std::vector<Tensor>& parts, std::int64_t axis = 0);

/// `lengths` add up to that of the axis.
std::vector<Tensor> split(const Tensor& x, const std::vector<std::int64_t>& lengths,
                          std::int64_t axis);

enum class PadMode { constant, edge, reflect };

struct PadOptions {
  /// One count for each axis of the tensor. A negative one cuts.
  std::vector<std::int64_t> before{};
  std::vector<std::int64_t> after{};  ///< Default: as `before`.
  PadMode mode = PadMode::constant;   ///< `reflect` does not repeat the edge.
  double value = 0;
};

Tensor pad(const Tensor& x, const PadOptions& options);

}  // namespace oprt
