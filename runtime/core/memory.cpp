// SPDX-License-Identifier: Apache-2.0
#include "core/memory.h"

#include <sys/mman.h>
#include <sys/sysinfo.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <mutex>

#include "core/text.h"
#include "oprt/error.h"

// Defined only when AddressSanitizer is linked, whichever compiler it came from.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::weak]] void __asan_init();

namespace oprt {
namespace {

constexpr std::size_t alignment = 64;
constexpr std::size_t huge_page = std::size_t{2} << 20U;
constexpr std::size_t largest_pooled = std::size_t{1} << 30U;

std::size_t memory_and_swap() {
  static const std::size_t bytes = [] {
    struct sysinfo machine{};
    if (sysinfo(&machine) != 0) return SIZE_MAX;
    return (machine.totalram + machine.totalswap) * machine.mem_unit;
  }();
  return bytes;
}

/// The pool would hide overruns and stale pointers from AddressSanitizer.
bool is_pooled(std::size_t bytes) {
  return bytes <= largest_pooled && __asan_init == nullptr;
}

/// There are four between one power of two and the next.
struct SizeClass {
  std::size_t number;
  std::size_t bytes;
};

SizeClass size_class(std::size_t bytes) {
  const std::size_t last = std::max(bytes, alignment) - 1;
  const std::size_t shift = std::bit_width(last) - 3;
  const std::size_t quarters = (last >> shift) + 1;
  return {4 * shift + quarters - 5, quarters << shift};
}

void* ask_system(std::size_t bytes) {
  // A kernel that overcommits would grant more than there is, and kill the process on first use.
  if (bytes > memory_and_swap()) return nullptr;
  const bool large = bytes >= 2 * huge_page;
  void* data = nullptr;
  if (posix_memalign(&data, large ? huge_page : alignment, std::max<std::size_t>(bytes, 1)) != 0) {
    return nullptr;
  }
  if (large) madvise(data, bytes, MADV_HUGEPAGE);  // Only advice, so failure does not matter.
  return data;
}

class Pool {
 public:
  void* take(std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    void* data = is_pooled(bytes) ? take_pooled(size_class(bytes)) : take_fresh(bytes);
    if (!data) throw Error(concat("cannot allocate ", bytes, " bytes"));
    use_.now += bytes;
    use_.peak = std::max(use_.peak, use_.now);
    return data;
  }

  void give(void* data, std::size_t bytes) noexcept {
    const std::scoped_lock lock(mutex_);
    use_.now -= bytes;
    if (!is_pooled(bytes)) {
      std::free(data);
      return;
    }
    const SizeClass size = size_class(bytes);
    free_[size.number] = new (data) Link{free_[size.number]};
    waiting_ += size.bytes;
  }

  MemoryUse use() {
    const std::scoped_lock lock(mutex_);
    return use_;
  }

  void reset_peak() {
    const std::scoped_lock lock(mutex_);
    use_.peak = use_.now;
  }

 private:
  struct Link {
    Link* next;
  };

  void* take_pooled(SizeClass size) {
    Link* const first = free_[size.number];
    if (!first) return take_fresh(size.bytes);
    free_[size.number] = first->next;
    waiting_ -= size.bytes;
    return first;
  }

  void* take_fresh(std::size_t bytes) {
    // Blocks of other sizes may wait, but not crowd out what is needed now.
    if (bytes > largest_pooled || waiting_ > memory_and_swap() / 8) empty();
    if (void* data = ask_system(bytes)) return data;
    empty();
    return ask_system(bytes);
  }

  void empty() {
    for (Link*& first : free_) {
      while (first) std::free(std::exchange(first, first->next));
    }
    waiting_ = 0;
  }

  std::mutex mutex_;
  std::array<Link*, 128> free_{};  ///< For each size class, the last freed first: it is still warm.
  std::size_t waiting_ = 0;
  MemoryUse use_;
};

/// Never destroyed, because static tensors may outlive it.
Pool& pool() {
  static auto* const instance = new Pool;
  return *instance;
}

}  // namespace

Block::Block(std::size_t bytes) : data_(pool().take(bytes)), bytes_(bytes) {}

Block::~Block() {
  if (data_) pool().give(data_, bytes_);
}

MemoryUse memory_use() {
  return pool().use();
}

void reset_peak_memory() {
  pool().reset_peak();
}

}  // namespace oprt
