// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <array>
#include <cstddef>
#include <memory_resource>
#include <string>
#include <string_view>
#include <type_traits>

#include "backends/onednn/plan.h"
#include "core/function_ref.h"
#include "dispatch/call.h"

namespace oprt::ops {
struct Windows;
}

namespace oprt::onednn {

/// All that a plan depends on. One of a usual size allocates nothing.
class Key {
 public:
  template <class... Parts>
  explicit Key(std::string_view family, const Parts&... parts) {
    start(family);
    (add(parts), ...);
  }

  template <class T>
    requires std::is_scalar_v<T>
  void add(T value) {
    append(&value, sizeof value);
  }
  void add(const Shape& shape);
  void add(const Call& call);  ///< The shapes and types of its tensors.
  void add(const FormatPtr& format);
  void add(const Eltwise& function);
  void add(const ops::Windows& windows);
  void add(std::span<const float> values);

  std::string_view bytes() const { return bytes_; }

 private:
  void start(std::string_view family);
  void append(const void* data, std::size_t size);

  /// Enough for the scales of 4096 filters. Not initialised.
  std::array<std::byte, 18 << 10> room_;
  std::pmr::monotonic_buffer_resource resource_{room_.data(), room_.size()};
  std::pmr::string bytes_{&resource_};
};

/// The cache drops the plan that was used longest ago to keep within this many.
inline constexpr std::size_t cache_capacity = 1024;

/// The plan for `key`, made of what `choose` gives unless it is at hand. Null if oneDNN refuses.
PlanPtr cached(const Key& key, FunctionRef<Choice()> choose);

}  // namespace oprt::onednn
