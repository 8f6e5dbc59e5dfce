// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cmath>
#include <cstdint>

#include "core/half.h"
#include "core/portable.h"
#include "oprt/dtype.h"

// Elements of any type, seen as double or int64. Code written over these serves every type with one
// compiled body, and needs no converted copy of a tensor.

namespace oprt {
namespace element {

/// Towards zero, saturating. NaN gives 0.
OPRT_PORTABLE inline std::int64_t truncate(double value, std::int64_t low, std::int64_t high) {
  if (value <= static_cast<double>(low)) return low;
  if (value >= static_cast<double>(high)) return high;
  return std::isnan(value) ? 0 : static_cast<std::int64_t>(value);
}

OPRT_PORTABLE inline double load(const void* data, DType dtype, Index i) {
  switch (dtype) {
    case DType::float32:
      return static_cast<const float*>(data)[i];
    case DType::float64:
      return static_cast<const double*>(data)[i];
    case DType::float16:
      return from_half(static_cast<const std::uint16_t*>(data)[i]);
    case DType::int8:
      return static_cast<const std::int8_t*>(data)[i];
    case DType::uint8:
    case DType::boolean:
      return static_cast<const std::uint8_t*>(data)[i];
    case DType::int32:
      return static_cast<const std::int32_t*>(data)[i];
    case DType::int64:
      return static_cast<double>(static_cast<const std::int64_t*>(data)[i]);
  }
  return 0;
}

OPRT_PORTABLE inline void store(void* data, DType dtype, Index i, double value) {
  switch (dtype) {
    case DType::float32:
      static_cast<float*>(data)[i] = static_cast<float>(value);
      return;
    case DType::float64:
      static_cast<double*>(data)[i] = value;
      return;
    case DType::float16:
      static_cast<std::uint16_t*>(data)[i] = to_half(value);
      return;
    case DType::int8:
      static_cast<std::int8_t*>(data)[i] = static_cast<std::int8_t>(truncate(value, -128, 127));
      return;
    case DType::uint8:
      static_cast<std::uint8_t*>(data)[i] = static_cast<std::uint8_t>(truncate(value, 0, 255));
      return;
    case DType::boolean:
      static_cast<std::uint8_t*>(data)[i] = value != 0 ? 1 : 0;
      return;
    case DType::int32:
      static_cast<std::int32_t*>(data)[i] =
          static_cast<std::int32_t>(truncate(value, INT32_MIN, INT32_MAX));
      return;
    case DType::int64:
      static_cast<std::int64_t*>(data)[i] = truncate(value, INT64_MIN, INT64_MAX);
      return;
  }
}

// The same, compiled once, which keeps every kernel small and quick to build.
double load_on_host(const void* data, DType dtype, Index i);
void store_on_host(void* data, DType dtype, Index i, double value);

}  // namespace element

struct Reader {
  const void* data = nullptr;  ///< Null for an input that was left out.
  DType dtype = DType::float32;

  OPRT_PORTABLE explicit operator bool() const { return data != nullptr; }

  OPRT_PORTABLE double operator[](Index i) const {
    if (dtype == DType::float32) return static_cast<const float*>(data)[i];
#ifdef __CUDA_ARCH__
    return element::load(data, dtype, i);
#else
    return element::load_on_host(data, dtype, i);
#endif
  }

  /// Exact for int64 too.
  OPRT_PORTABLE std::int64_t integer(Index i) const {
    if (dtype == DType::int64) return static_cast<const std::int64_t*>(data)[i];
    return element::truncate((*this)[i], INT64_MIN, INT64_MAX);
  }
};

struct Writer {
  void* data = nullptr;
  DType dtype = DType::float32;
  float* tolerances = nullptr;  ///< One for each element under the debug check, else null.

  /// Rounds to the type, as cast() does.
  OPRT_PORTABLE void set(Index i, double value) const {
    if (dtype == DType::float32) {
      static_cast<float*>(data)[i] = static_cast<float>(value);
      return;
    }
#ifdef __CUDA_ARCH__
    element::store(data, dtype, i, value);
#else
    element::store_on_host(data, dtype, i, value);
#endif
  }

  /// `tolerance` is how far from `value` a correct float32 kernel may be, beyond one last place.
  OPRT_PORTABLE void set(Index i, double value, double tolerance) const {
    set(i, value);
    if (tolerances) tolerances[i] = static_cast<float>(tolerance);
  }

  /// Wraps into an integer type.
  OPRT_PORTABLE void set_integer(Index i, std::int64_t value) const {
    if (dtype == DType::int64) {
      static_cast<std::int64_t*>(data)[i] = value;
    } else if (dtype == DType::int32) {
      static_cast<std::int32_t*>(data)[i] = static_cast<std::int32_t>(value);
    } else if (dtype == DType::int8 || dtype == DType::uint8) {
      static_cast<std::uint8_t*>(data)[i] = static_cast<std::uint8_t>(value);
    } else {
      set(i, static_cast<double>(value));
    }
  }

  /// Element `j` of `from`, which has the same type, unchanged.
  OPRT_PORTABLE void copy(Index i, const Reader& from, Index j) const {
    if (dtype == DType::float32) {
      static_cast<float*>(data)[i] = static_cast<const float*>(from.data)[j];
    } else if (dtype == DType::int64) {
      set_integer(i, from.integer(j));
    } else {
      set(i, from[j]);
    }
  }
};

}  // namespace oprt
