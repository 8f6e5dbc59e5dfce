// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace oprt {

/// The return addresses on this thread's stack, innermost first, from `first` outwards.
/// All of them if `first` is not among them.
std::vector<std::uintptr_t> capture_stack(const void* first);

/// A line `Stack trace:`, and a line for each frame, inlined ones too, in one of two forms:
///
///     #0 0x55d0c0 in oprt::name(int) /path/file.cpp:12
///     #1 0x7f1200 in ?? (/path/module+0x123)
///
/// Tools parse this, so it does not change.
std::string format_stack(std::span<const std::uintptr_t> return_addresses);

}  // namespace oprt
