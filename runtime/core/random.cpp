// SPDX-License-Identifier: Apache-2.0
#include "oprt/random.h"

#include <cmath>
#include <numbers>

#include "core/tensor_data.h"
#include "core/text.h"
#include "oprt/error.h"

namespace oprt {

// SplitMix64 (Steele, Lea and Flood, 2014).
std::uint64_t Random::bits() {
  state_ += 0x9e3779b97f4a7c15U;
  std::uint64_t mixed = state_;
  mixed = (mixed ^ (mixed >> 30U)) * 0xbf58476d1ce4e5b9U;
  mixed = (mixed ^ (mixed >> 27U)) * 0x94d049bb133111ebU;
  return mixed ^ (mixed >> 31U);
}

std::int64_t Random::integer(std::int64_t low, std::int64_t high) {
  if (low > high) throw Error(concat("integer: the range from ", low, " to ", high, " is empty"));
  const auto first = static_cast<std::uint64_t>(low);
  const std::uint64_t count = static_cast<std::uint64_t>(high) - first + 1;
  std::uint64_t draw = bits();
  if (count == 0) return static_cast<std::int64_t>(draw);  // The range is all of int64.
  // Without the lowest 2^64 mod count draws, every remainder is equally likely.
  while (draw < -count % count) draw = bits();
  return static_cast<std::int64_t>(first + draw % count);
}

Tensor Random::uniform(const Shape& shape, float low, float high) {
  if (!std::isfinite(low) || !std::isfinite(high) || low > high) {
    throw Error(concat("uniform: the range from ", low, " to ", high, " is empty or not finite"));
  }
  const auto data = std::make_shared<TensorData>(shape, DType::float32);
  const double step = (static_cast<double>(high) - low) * 0x1p-24;
  const Writer values = data->writer();
  for (Index i = 0; i < shape.elements(); ++i) {
    values.set(i, low + step * static_cast<std::int32_t>(bits() >> 40U));
  }
  return TensorData::handle(data);
}

// Box and Muller's transform.
Tensor Random::normal(const Shape& shape, float mean, float deviation) {
  if (!std::isfinite(mean) || !std::isfinite(deviation) || deviation < 0) {
    throw Error(concat("normal: mean ", mean, " and deviation ", deviation,
                       " must be finite, and the deviation not negative"));
  }
  const auto data = std::make_shared<TensorData>(shape, DType::float32);
  const Writer values = data->writer();
  const auto above_zero = [this] { return static_cast<double>((bits() >> 11U) + 1) * 0x1p-53; };
  for (Index i = 0; i < shape.elements(); ++i) {
    const double radius = std::sqrt(-2 * std::log(above_zero()));
    values.set(i, mean + deviation * radius * std::cos(2 * std::numbers::pi * above_zero()));
  }
  return TensorData::handle(data);
}

}  // namespace oprt
