// SPDX-License-Identifier: Apache-2.0
#include "testing/allocations.h"

#include <dlfcn.h>
#include <execinfo.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <new>
#include <span>
#include <string_view>

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define OPRT_COUNTS_ALLOCATIONS false
#else
#define OPRT_COUNTS_ALLOCATIONS true
#endif

namespace oprt::test {
namespace {

std::atomic<bool> counting{false};
std::atomic<std::int64_t> count{0};

[[maybe_unused]] bool is_called_by_onednn() {
  std::array<void*, 32> frames{};
  const int depth = backtrace(frames.data(), frames.size());
  return std::ranges::any_of(std::span(frames.data(), depth), [](void* frame) {
    Dl_info place{};
    return dladdr(frame, &place) != 0 &&
           std::string_view(place.dli_fname).find("libdnnl") != std::string_view::npos;
  });
}

}  // namespace

bool can_count_allocations() {
  return OPRT_COUNTS_ALLOCATIONS;
}

std::int64_t count_own_allocations(const std::function<void()>& work) {
  count = 0;
  counting = true;
  work();
  counting = false;
  return count;
}

}  // namespace oprt::test

#if OPRT_COUNTS_ALLOCATIONS
void* operator new(std::size_t bytes) {
  if (oprt::test::counting && !oprt::test::is_called_by_onednn()) ++oprt::test::count;
  if (void* memory = std::malloc(std::max<std::size_t>(bytes, 1))) return memory;
  throw std::bad_alloc();
}

void operator delete(void* memory) noexcept {
  std::free(memory);
}

void operator delete(void* memory, std::size_t /*bytes*/) noexcept {
  std::free(memory);
}
#endif
