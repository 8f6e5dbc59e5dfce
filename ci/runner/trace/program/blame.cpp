// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/trace/program/blame.h"

#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "ci/runner/trace/program/namer.h"

namespace assay::ci::trace {
namespace {

/// The status as a shell reports it.
int code_of(int status) {
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

bool called_abort(const Crash& crash) {
  if (crash.signal != SIGABRT) return false;
  return std::ranges::any_of(Namer().name(crash.stack), [](const Frame& frame) {
    return frame.function == "abort" || frame.function == "__GI_abort";
  });
}

/// A death test's child runs its parent's program; what a wrapper starts does not.
bool wraps_crashed_child(const Life& life) {
  return life.crashed_child && life.crashed_child->crash->program != life.program;
}

/// Whether the process ended as it did only to repeat how a child had ended.
bool passes_on(const Life& life, int status) {
  const auto& child = life.crashed_child;
  if (!child || !child->is_crash || code_of(child->status) != code_of(status)) return false;
  if (WIFSIGNALED(status)) {
    return wraps_crashed_child(life) && life.crash && life.crash->is_raised &&
           !called_abort(*life.crash);
  }
  if (life.crash) return false;
  // A code such as 1, from the child's own handler, could be a coincidence.
  return code_of(status) > 128 || (wraps_crashed_child(life) && life.crashed_child_was_last);
}

}  // namespace

bool is_crash_signal(int signal) {
  return signal == SIGSEGV || signal == SIGABRT || signal == SIGBUS || signal == SIGILL ||
         signal == SIGFPE || signal == SIGTRAP || signal == SIGSYS;
}

std::string signal_name(int signal) {
  const char* name = sigabbrev_np(signal);
  return "SIG" + (name ? std::string(name) : std::to_string(signal));
}

void Life::add_child(Death death) {
  crashed_child_was_last = death.crash.has_value();
  if (death.crash) crashed_child = std::move(death);
}

Death judge(const Life& life, int status) {
  if (passes_on(life, status)) {
    return {.status = status, .crash = life.crashed_child->crash, .is_crash = true};
  }
  // While the tracer holds a thread at a fatal fault, another thread may get to exit, even with 0.
  if (life.crash && (WIFSIGNALED(status) || is_crash_signal(life.crash->signal))) {
    return {.status = status, .crash = life.crash, .is_crash = true};
  }
  if (code_of(status) == 0) return {.status = status};
  if (WIFSIGNALED(status)) {
    return {.status = status,
            .crash = Crash{.signal = WTERMSIG(status), .program = life.program},
            .is_crash = true};
  }
  if (wraps_crashed_child(life) && life.crashed_child_was_last &&
      is_crash_signal(life.crashed_child->crash->signal)) {
    return {.status = status, .crash = life.crashed_child->crash};
  }
  return {.status = status};
}

}  // namespace assay::ci::trace
