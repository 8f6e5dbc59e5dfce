// SPDX-License-Identifier: Apache-2.0
#include "support/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <cerrno>
#include <csignal>

#include "support/c_strings.h"
#include "support/errors.h"
#include "support/stoppable.h"

namespace assay {
namespace {

void redirect(posix_spawn_file_actions_t& actions, int from, int to) {
  if (from < 0) {
    posix_spawn_file_actions_addopen(&actions, to, "/dev/null", O_RDWR, 0);
  } else {
    posix_spawn_file_actions_adddup2(&actions, from, to);
  }
}

}  // namespace

pid_t spawn(const Command& command, const Streams& streams) {
  Strings argv = command.argv;
  const auto program = contains(argv.at(0), "/")
                           ? std::optional<fs::path>(argv[0])
                           : find_program(argv[0], value_of(command.env, "PATH"));
  if (!program)
    throw WorkError({.cause = "cannot start " + argv[0] + ": it is not on PATH",
                     .hint = "install it, or add its folder to PATH"});
  Strings variables;
  for (const auto& [name, value] : command.env) variables.emplace_back(name + '=').append(value);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  const Handle<posix_spawn_file_actions_t, posix_spawn_file_actions_destroy> own_actions(&actions);
  redirect(actions, streams.in, STDIN_FILENO);
  redirect(actions, streams.out, STDOUT_FILENO);
  redirect(actions, streams.err, STDERR_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  if (!command.cwd.empty()) posix_spawn_file_actions_addchdir_np(&actions, command.cwd.c_str());

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  const Handle<posix_spawnattr_t, posix_spawnattr_destroy> own_attributes(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  pid_t child = 0;
  const int error = posix_spawn(&child, program->c_str(), &actions, &attributes,
                                pointers_to(argv).data(), pointers_to(variables).data());
  if (error != 0) {
    errno = error;
    throw_errno("start", argv[0]);
  }
  return child;
}

int wait_for(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) throw_errno("wait for a child process");
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

Captured capture(const Command& command) {
  return capture_until(command, {});
}

}  // namespace assay
