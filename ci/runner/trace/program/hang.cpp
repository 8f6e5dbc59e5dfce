// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/trace/program/hang.h"

#include <sys/ptrace.h>

#include <algorithm>
#include <thread>

#include "ci/runner/trace/program/namer.h"
#include "ci/runner/trace/program/procfs.h"

namespace assay::ci::trace {
namespace {

using namespace std::chrono_literals;

constexpr auto stopping_patience = 1s;
constexpr auto naming_patience = 30s;

struct Target {
  ThreadStack stack;
  bool is_held = false;  ///< Traced by this process, and asked to stop.
  std::optional<Registers> registers;
};

bool interrupt(pid_t thread) {
  if (ptrace(PTRACE_INTERRUPT, thread, nullptr, nullptr) == 0) return true;
  return ptrace(PTRACE_SEIZE, thread, nullptr, nullptr) == 0 &&
         ptrace(PTRACE_INTERRUPT, thread, nullptr, nullptr) == 0;
}

std::vector<Target> interrupt_all() {
  std::vector<Target> targets;
  std::vector<pid_t> family = {getpid()};
  for (const pid_t process : descendants()) {
    family.push_back(process);
    for (const pid_t thread : threads_of(process)) {
      const auto status = status_of(thread);
      // Since the listing, the id may have passed to a stranger.
      if (!status || status->is_dead() || std::ranges::count(family, status->parent) == 0) continue;
      targets.push_back({.stack = {.process = process, .thread = thread, .name = status->name},
                         .is_held = interrupt(thread)});
    }
  }
  return targets;
}

bool is_gone(const Target& target) {
  const auto status = status_of(target.stack.thread);
  return !status || status->is_dead();
}

/// Registers can be read exactly when a thread has stopped, so nothing here blocks on one that
/// sleeps in the kernel.
void await_stops(std::vector<Target>& targets) {
  const auto limit = Clock::now() + stopping_patience;
  const auto is_awaited = [](const Target& target) { return target.is_held && !target.registers; };
  while (std::ranges::any_of(targets, is_awaited) && Clock::now() < limit) {
    std::this_thread::sleep_for(1ms);
    for (Target& target : targets) {
      if (is_awaited(target)) target.registers = registers_of(target.stack.thread);
    }
    std::erase_if(targets, [](const Target& each) { return !each.registers && is_gone(each); });
  }
}

std::string_view why_no_stack(const Target& target) {
  if (!target.is_held) return "tracing was refused, as it is under another tracer";
  if (!target.registers) return "a thread could not be stopped, as in an uninterruptible wait";
  return "a stack could not be read in time, or at all";
}

}  // namespace

Ending describe_hang() {
  auto targets = interrupt_all();
  await_stops(targets);

  const auto limit = Clock::now() + naming_patience;
  Ending ending{.kind = Ending::Kind::timed_out};
  Namer namer;
  std::optional<Unwinder> unwinder;
  pid_t unwound_process = 0;
  Strings reasons;
  for (Target& target : targets) {
    ThreadStack& stack = target.stack;
    if (target.registers && Clock::now() < limit) {
      if (std::exchange(unwound_process, stack.process) != stack.process) {
        unwinder.emplace(stack.thread);
      }
      stack.frames = namer.name(unwinder->stack_at(*target.registers));
    }
    if (stack.frames.empty() && !contains(reasons, why_no_stack(target))) {
      reasons.emplace_back(why_no_stack(target));
    }
    ending.threads.push_back(std::move(stack));
  }
  if (!reasons.empty()) ending.detail = "stacks are missing: " + join(reasons, "; ");
  return ending;
}

}  // namespace assay::ci::trace
