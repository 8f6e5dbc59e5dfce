// SPDX-License-Identifier: Apache-2.0
#include "core/debug_info.h"

#ifdef OPRT_LIBBACKTRACE_HEADER
#include <mutex>

// The header lies in GCC's own folder, which other compilers and tools do not search.
#include OPRT_LIBBACKTRACE_HEADER

namespace oprt {
namespace {

// Missing debug information is ordinary, and the caller has the loader to fall back on.
void ignore_error(void* /*data*/, const char* /*message*/, int /*number*/) {}

int add_frame(void* frames, std::uintptr_t /*address*/, const char* file, int line,
              const char* symbol) {
  static_cast<std::vector<SourceFrame>*>(frames)->push_back(
      {.symbol = symbol ? symbol : "", .file = file ? file : "", .line = file ? line : 0});
  return 0;
}

void set_symbol(void* frame, std::uintptr_t /*address*/, const char* symbol,
                std::uintptr_t /*start*/, std::uintptr_t /*size*/) {
  if (symbol) static_cast<SourceFrame*>(frame)->symbol = symbol;
}

}  // namespace

std::vector<SourceFrame> source_frames(std::uintptr_t address) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  static backtrace_state* const state = backtrace_create_state(nullptr, 0, ignore_error, nullptr);
  std::vector<SourceFrame> frames;
  if (!state) return frames;
  backtrace_pcinfo(state, address, add_frame, ignore_error, &frames);
  if (frames.empty()) frames.emplace_back();
  // Debug information gives a file-local function only its bare name; the symbol table has it all.
  backtrace_syminfo(state, address, set_symbol, ignore_error, &frames.back());
  return frames;
}

}  // namespace oprt

#else

std::vector<oprt::SourceFrame> oprt::source_frames(std::uintptr_t /*address*/) {
  return {};
}

#endif
