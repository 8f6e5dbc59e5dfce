// SPDX-License-Identifier: Apache-2.0
#include <sys/mman.h>

#include <csignal>
#include <cstddef>

#include "dispatch/hooks.h"

namespace oprt {
namespace {

/// This thread's stack for signal handlers, unless it has one already.
class SignalStack {
 public:
  SignalStack() {
    stack_t stack{};
    if (sigaltstack(nullptr, &stack) != 0 || (stack.ss_flags & SS_DISABLE) == 0) return;
    memory_ = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory_ == MAP_FAILED) return;
    stack = {.ss_sp = memory_, .ss_flags = 0, .ss_size = bytes};
    sigaltstack(&stack, nullptr);
  }
  SignalStack(const SignalStack&) = delete;
  SignalStack& operator=(const SignalStack&) = delete;

  ~SignalStack() {
    const stack_t none{.ss_sp = nullptr, .ss_flags = SS_DISABLE, .ss_size = 0};
    if (memory_ != MAP_FAILED && sigaltstack(&none, nullptr) == 0) munmap(memory_, bytes);
  }

 private:
  // The demangler is deeply recursive. Pages that are never touched cost nothing.
  static constexpr std::size_t bytes = std::size_t{1} << 20U;

  void* memory_ = MAP_FAILED;
};

}  // namespace

void reserve_signal_stack() {
  thread_local const SignalStack stack;
}

}  // namespace oprt
