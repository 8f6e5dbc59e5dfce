// SPDX-License-Identifier: Apache-2.0
#include "cli/investigate/debugger.h"

#include <unistd.h>

#include <csignal>

#include "ci/runner/debugger.h"
#include "support/c_strings.h"

namespace assay::cli {

void become_debugger(const std::vector<ci::ByHand>& commands, const ci::Workspace& workspace) {
  Command gdb =
      ci::debugging_session(commands.back().command, workspace.state.scratch() / "gdb-script");
  fs::create_directories(ci::tmp_by_hand(workspace));
  for (const auto& [stage, command] : std::span(commands).first(commands.size() - 1)) {
    if (wait_for(spawn(command, {.out = STDERR_FILENO, .err = STDERR_FILENO})) != 0 &&
        stage == ci::Stage::setup)
      throw WorkError({.cause = "the test's set-up failed: " + command.argv[0],
                       .hint = "run 'assay repro' without --debug to see its output"});
  }

  Strings variables;
  for (const auto& [name, value] : gdb.env)
    variables.push_back(std::string(name).append("=").append(value));
  const fs::path program = find_program(gdb.argv[0], value_of(gdb.env, "PATH")).value_or("");
  fs::current_path(gdb.cwd);
  sigset_t none;
  sigemptyset(&none);
  pthread_sigmask(SIG_SETMASK, &none, nullptr);
  std::ignore = std::signal(SIGPIPE, SIG_DFL);
  execve(program.c_str(), pointers_to(gdb.argv).data(), pointers_to(variables).data());
  throw_errno("start", program.native());
}

}  // namespace assay::cli
