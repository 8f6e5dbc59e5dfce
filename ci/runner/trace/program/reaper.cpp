// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/trace/program/reaper.h"

#include <sys/ptrace.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

#include <csignal>

#include "ci/runner/trace/polling.h"
#include "ci/runner/trace/program/procfs.h"
#include "support/errors.h"

namespace assay::ci::trace {
namespace {

using namespace std::chrono_literals;

constexpr auto patience = 5s;

/// Reaps what has died. False if there is no child or tracee left.
bool reap() {
  // Bounded, since a fork loop can supply corpses for ever.
  for (int count = 0; count < 1024; ++count) {
    int status = 0;
    const pid_t thread = waitpid(-1, &status, __WALL | WNOHANG);
    if (thread <= 0) return thread == 0;
    if (WIFSTOPPED(status)) {
      kill(thread, SIGKILL);
      ptrace(PTRACE_CONT, thread, nullptr, nullptr);  // A stop at exit outlasts even SIGKILL.
    }
  }
  return true;
}

/// Only children and their groups are signalled: until a child is reaped, neither number can pass
/// to a stranger. Deeper processes become children as their parents die.
void kill_children() {
  const pid_t own_session = getsid(0);
  for (const pid_t child : children_of(getpid())) {
    kill(child, SIGKILL);
    // A session begun below this process holds only its descendants, and no fork outruns a signal
    // to a whole group.
    const pid_t session = getsid(child);
    const pid_t group = getpgid(child);
    if (session > 0 && session != own_session && group > 1) kill(-group, SIGKILL);
  }
}

}  // namespace

SignalQueue::SignalQueue(std::initializer_list<int> signals) {
  sigset_t set;
  sigemptyset(&set);
  for (const int number : signals) sigaddset(&set, number);
  fd_ = Fd(signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK));
  if (!fd_.is_open()) throw_errno("make a signal descriptor");
}

void SignalQueue::clear() const {
  signalfd_siginfo info{};
  while (read(fd_.get(), &info, sizeof info) > 0) {
  }
}

bool kill_descendants() {
  const SignalQueue children({SIGCHLD});
  const auto limit = Clock::now() + patience;
  do {
    children.clear();
    kill_children();
    if (!reap()) return true;
    readable_by(children.fd(), Clock::now() + 2ms);
  } while (Clock::now() < limit);
  return false;
}

}  // namespace assay::ci::trace
