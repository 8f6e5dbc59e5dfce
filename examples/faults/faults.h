// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>
#include <mutex>

// A tiny library with three faults, each planted on purpose.
namespace faults {

/// Should lie between `a` and `b`. The sum overflows for large values.
std::uint32_t midpoint(std::uint32_t a, std::uint32_t b);

struct Record {
  int value = 0;
  const Record* next = nullptr;
};

/// With USE_PREFETCH, a worker thread reads one record past the last.
int sum_records(const Record& first);

struct Account {
  std::mutex mutex;
  int balance = 0;
};

/// Never returns if both accounts are the same one.
void transfer(Account& from, Account& to, int amount);

}  // namespace faults
