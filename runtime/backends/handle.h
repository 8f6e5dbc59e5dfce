// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <memory>
#include <type_traits>

namespace oprt {

template <auto destroy>
struct Destroyer {
  void operator()(auto* handle) const noexcept { destroy(handle); }
};

/// Owns a C library's handle, which is of the pointer type `Raw`.
template <class Raw, auto destroy>
using Handle = std::unique_ptr<std::remove_pointer_t<Raw>, Destroyer<destroy>>;

}  // namespace oprt
