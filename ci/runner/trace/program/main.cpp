// SPDX-License-Identifier: Apache-2.0
// assay-trace: starts, traces and cleans up after the programs of one worker slot.
// docs/crash-capture.md explains the design.

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>

#include "ci/runner/trace/program/attempt.h"
#include "ci/runner/trace/program/guardian.h"

namespace assay::ci::trace {
namespace {

/// Sets once what every program inherits, so that a forked child has little left to do.
void prepare_inheritance() {
  closefrom(STDERR_FILENO + 1);
  // Not through glibc, which refuses the two signals that its own posix_spawn leaves ignored.
  const std::array<unsigned long, 8> default_action{};
  for (int number = 1; number < NSIG; ++number) {
    syscall(SYS_rt_sigaction, number, default_action.data(), nullptr, NSIG / 8);
  }
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, nullptr);

  // One byte is too small for a core file, and unlike 0 it also stops a dump into a pipe.
  rlimit core{};
  getrlimit(RLIMIT_CORE, &core);
  core.rlim_cur = std::min<rlim_t>(1, core.rlim_max);
  setrlimit(RLIMIT_CORE, &core);
}

void serve() {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  unsetenv("DEBUGINFOD_URLS");  // Programs are given their own environment, so they keep theirs.
  Slot slot;
  slot.relay.send({.type = Type::hello, .body = greeting});
  do {
    while (const auto message = slot.inbox.next()) {
      if (message->type == Type::listen) {
        slot.relay.send({.type = Type::port, .number = slot.relay.listen(message->number)});
      } else if (message->type == Type::run) {
        run_attempt(slot, decode_request(message->body));
      }
    }
  } while (slot.inbox.fill(STDIN_FILENO));
}

}  // namespace
}  // namespace assay::ci::trace

int main(int argc, char** /*argv*/) {
  using namespace assay::ci::trace;
  if (argc > 1 || isatty(STDIN_FILENO) != 0) {
    std::fputs("assay-trace is started by assay, and is of no use alone.\n", stderr);
    return 2;
  }
  try {
    prepare_inheritance();
    run_guarded(serve);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "assay-trace: %s\n", error.what());
    return 3;
  }
}
