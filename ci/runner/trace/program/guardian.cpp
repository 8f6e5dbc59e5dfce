// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/trace/program/guardian.h"

#include <sys/prctl.h>
#include <sys/wait.h>

#include <array>
#include <csignal>

#include "ci/runner/trace/polling.h"
#include "ci/runner/trace/program/reaper.h"
#include "support/errors.h"

namespace assay::ci::trace {
namespace {

/// Whether the server is still there. One that a program has stopped is woken.
bool keep_running(pid_t server) {
  int status = 0;
  if (waitpid(server, &status, WNOHANG | WUNTRACED) == 0) return true;
  return WIFSTOPPED(status) && kill(server, SIGCONT) == 0;
}

void guard(pid_t server) {
  const SignalQueue children({SIGCHLD});
  const SignalQueue requests_to_end({SIGTERM, SIGINT, SIGHUP});
  std::array<pollfd, 3> fds{{{.fd = STDIN_FILENO, .events = POLLRDHUP},
                             {.fd = requests_to_end.fd(), .events = POLLIN},
                             {.fd = children.fd(), .events = POLLIN}}};
  while (fds[0].revents == 0 && fds[1].revents == 0 && keep_running(server)) {
    poll_until(fds, Clock::time_point::max());
    children.clear();
  }
}

}  // namespace

void run_guarded(void (*serve)()) {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  const pid_t server = fork();
  if (server < 0) throw_errno("start a process");
  if (server == 0) {
    serve();
  } else {
    guard(server);
  }
  kill_descendants();
}

}  // namespace assay::ci::trace
