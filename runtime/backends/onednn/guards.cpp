// SPDX-License-Identifier: Apache-2.0
#include "backends/onednn/guards.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdint>

#include "backends/size_guard.h"
#include "core/parallel.h"

namespace oprt::onednn {
namespace {

/// The bits of magnitudes are ordered as their values, with NaN above all.
std::uint32_t magnitude(float value) {
  return std::bit_cast<std::uint32_t>(value) & 0x7FFF'FFFFU;
}

/// `fault` sets the top bit for a magnitude that fails, so that the loop needs no branch.
template <class Fault>
bool all_pass(const float* values, Index count, Fault fault) {
  constexpr Index run = 256;  // The compiler vectorises a loop of known length.
  std::uint32_t faults = 0;
  Index i = 0;
  for (; i + run <= count; i += run) {
#pragma GCC unroll 8
    for (Index j = 0; j < run; ++j) faults |= fault(magnitude(values[i + j]));
  }
  for (; i < count; ++i) faults |= fault(magnitude(values[i]));
  return faults >> 31U == 0;
}

template <class Fault>
bool all_pass(Storage& storage, Fault fault) {
  // Any order will do, and a layout's padding holds zeros.
  const LayoutPtr layout = storage.written_layout();
  const auto* values =
      static_cast<const float*>(layout ? storage.read_packed(layout) : storage.read_host());
  const std::size_t bytes = layout ? layout->bytes() : storage.bytes();
  std::atomic<bool> passed = true;
  parallel_for(static_cast<Index>(bytes / sizeof(float)), 1, [&](Index begin, Index end) {
    if (!all_pass(values + begin, end - begin, fault)) passed = false;
  });
  return passed;
}

}  // namespace

bool takes_floats(const Call& call) {
  return call.is_float32() && fits_32_bits(call);
}

bool takes_floats_or_bytes(const Call& call) {
  const auto suits = [](const TensorDataPtr& tensor) {
    const DType dtype = tensor->dtype;
    // Bytes may be widened to floats on the way.
    return (dtype == DType::float32 || dtype == DType::int8 || dtype == DType::uint8) &&
           tensor->shape.elements() <= INT32_MAX / 4;
  };
  return std::ranges::all_of(call.inputs, suits) && std::ranges::all_of(call.outputs, suits);
}

bool is_within(TensorData& tensor, float limit) {
  return all_pass(tensor.storage, [top = magnitude(limit)](std::uint32_t x) { return top - x; });
}

bool is_outside(TensorData& tensor, float low, float high) {
  return all_pass(tensor.storage, [first = magnitude(low), end = magnitude(high)](std::uint32_t x) {
    return (x - end) & ~(x - first);
  });
}

}  // namespace oprt::onednn
