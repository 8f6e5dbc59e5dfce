// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>
#include <functional>

namespace oprt::test {

bool can_count_allocations();

/// How often any thread calls operator new during `work`, other than from inside oneDNN.
std::int64_t count_own_allocations(const std::function<void()>& work);

}  // namespace oprt::test
