// SPDX-License-Identifier: Apache-2.0
#include "faults.h"

#include <thread>

namespace faults {
namespace {

#ifdef USE_PREFETCH
void prefetch_next(const Record& record) {
  const volatile int* value = &record.next->value;
  static_cast<void>(*value);
}
#endif

}  // namespace

std::uint32_t midpoint(std::uint32_t a, std::uint32_t b) {
  return (a + b) / 2;
}

int sum_records(const Record& first) {
  int sum = 0;
  for (const Record* record = &first; record != nullptr; record = record->next) {
#ifdef USE_PREFETCH
    std::thread([record] { prefetch_next(*record); }).join();
#endif
    sum += record->value;
  }
  return sum;
}

void transfer(Account& from, Account& to, int amount) {
  const std::scoped_lock from_lock(from.mutex);
  const std::scoped_lock to_lock(to.mutex);
  from.balance -= amount;
  to.balance += amount;
}

}  // namespace faults
