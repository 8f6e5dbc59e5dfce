// SPDX-License-Identifier: Apache-2.0
// A clean run says something only if the sanitizer would have stopped a faulty one.

#include <gtest/gtest.h>

#include <climits>
#include <cstdlib>
#include <thread>

#include "core/memory.h"
#include "core/tensor_data.h"
#include "options/options.h"

namespace oprt::test {
namespace {

void race() {
  int shared = 0;
  std::thread other([&] { ++shared; });
  ++shared;
  other.join();
  std::exit(0);  // ThreadSanitizer changes the status.
}

void read_past_a_tensor() {
  const Block block(4 * sizeof(double));
  element::load_on_host(block.get(), DType::float64, 4);
}

void overflow() {
  volatile int largest = INT_MAX;
  largest = largest + 1;
}

TEST(SanitizerDeathTest, FailsAFaultyProgram) {
  if (sanitizers() == "thread") {
    EXPECT_DEATH(race(), "ThreadSanitizer: data race");
  } else {
    EXPECT_DEATH(read_past_a_tensor(), "AddressSanitizer: heap-buffer-overflow");
    EXPECT_DEATH(overflow(), "signed integer overflow");
  }
}

}  // namespace
}  // namespace oprt::test
