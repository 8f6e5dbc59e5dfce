// SPDX-License-Identifier: Apache-2.0
#include <execinfo.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>

#include "core/stack_trace.h"
#include "dispatch/hooks.h"
#include "options/options.h"

namespace oprt {
namespace {

struct FatalSignal {
  int number;
  std::string_view name;
};

constexpr std::array<FatalSignal, 5> fatal_signals = {{{SIGSEGV, "SIGSEGV"},
                                                       {SIGBUS, "SIGBUS"},
                                                       {SIGILL, "SIGILL"},
                                                       {SIGFPE, "SIGFPE"},
                                                       {SIGABRT, "SIGABRT"}}};
constexpr unsigned seconds_for_naming = 10;

thread_local const OperatorName* running = nullptr;
/// For the threads that a kernel shares its work with. The name is a literal, so never dangles.
std::atomic<const char*> running_anywhere = nullptr;

std::atomic<int> first_signal = 0;
thread_local bool is_reporting = false;
std::array<void*, 64> raw_frames;
int raw_frame_count = 0;

void print(std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(STDERR_FILENO, text.data(), text.size());
    if (written <= 0) return;
    text.remove_prefix(written);
  }
}

void print_headline(int number) {
  print("\nFatal signal ");
  print(std::ranges::find(fatal_signals, number, &FatalSignal::number)->name);
  if (running) {
    print(" in operator ");
    print(running->name);
    if (!running->caller.empty()) print(" of ");
    print(running->caller);
  } else if (const char* name = running_anywhere) {
    print(" while another thread ran operator ");
    print(name);
  }
  print("\n");
}

void handle_with(int number, void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_ONSTACK | SA_NODEFER;
  sigaction(number, &action, nullptr);
}

[[noreturn]] void die() {
  handle_with(first_signal, SIG_DFL);
  std::raise(first_signal);
  _exit(128 + first_signal);
}

[[noreturn]] void give_up_naming(int /*number*/) {
  print("Stack trace:\n");
  backtrace_symbols_fd(raw_frames.data(), raw_frame_count, STDERR_FILENO);
  die();
}

void report(int number) {
  if (is_reporting) give_up_naming(number);
  int none = 0;
  // The first thread to get here ends the process.
  while (!first_signal.compare_exchange_strong(none, number)) {
    none = 0;
    pause();
  }
  is_reporting = true;
  handle_with(SIGALRM, give_up_naming);
  handle_with(SIGPIPE, SIG_IGN);
  alarm(seconds_for_naming);
  print_headline(number);
  raw_frame_count = backtrace(raw_frames.data(), raw_frames.size());

  // Naming frames allocates. On a broken heap that may hang or crash: both end in give_up_naming().
  std::vector<std::uintptr_t> stack = capture_stack(__builtin_return_address(0));
  if (stack.size() > 1) {
    stack.erase(stack.begin());  // The kernel's way back from a handler.
    ++stack.front();             // The instruction itself, where the others are return addresses.
  }
  print(format_stack(stack));
  print("\n");
  die();
}

[[gnu::constructor]] void install() {
  backtrace(raw_frames.data(), 1);  // The first call loads a library, which a handler must not.
  reserve_signal_stack();
  for (const FatalSignal& signal : fatal_signals) {
    struct sigaction current{};
    sigaction(signal.number, nullptr, &current);
    if (current.sa_handler == SIG_DFL) handle_with(signal.number, report);
  }
}

}  // namespace

void announce_operator(const OperatorName* op) {
  if (op) {
    reserve_signal_stack();
    running_anywhere = op->name.data();
  } else if (running) {
    const char* own = running->name.data();
    running_anywhere.compare_exchange_strong(own, nullptr);
  }
  running = op;
}

bool has_signal_handler() {
  return true;
}

}  // namespace oprt
