// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/trace/program/launch.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "ci/runner/trace/program/start_advice.h"
#include "support/c_strings.h"
#include "support/errors.h"

namespace assay::ci::trace {
namespace {

enum class Step { enter_folder, execute };

struct Failure {
  Step step = Step::execute;
  int error = 0;
};

/// All that the child needs, made before the fork: each page that it writes must be copied.
struct Plan {
  Strings paths;  ///< Where the program may be, in order.
  std::vector<char*> argv;
  std::vector<char*> variables;
  const char* cwd = nullptr;
};

Strings places_of_program(const Request& request) {
  const std::string& name = request.argv.front();
  if (name.empty() || contains(name, "/")) return {name};
  constexpr std::string_view prefix = "PATH=";
  Strings paths;
  for (const std::string_view variable : request.variables) {
    if (!variable.starts_with(prefix)) continue;
    for (const auto folder : split(variable.substr(prefix.size()), ':')) {
      if (!folder.empty()) paths.emplace_back(folder).append("/").append(name);
    }
  }
  return paths;
}

/// About the first of the program's places that holds a file.
std::string advice_on(const Request& request, int error) {
  for (const auto& place : places_of_program(request)) {
    const fs::path file = fs::path(request.cwd) / place;
    std::error_code ignored;
    if (fs::is_regular_file(file, ignored)) return start_advice(file, error);
  }
  return {};
}

/// Returns only if it fails.
Failure execute(const Plan& plan) {
  if (plan.cwd && chdir(plan.cwd) != 0) return {.step = Step::enter_folder, .error = errno};
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  int error = ENOENT;
  for (const auto& path : plan.paths) {
    execve(path.c_str(), plan.argv.data(), plan.variables.data());
    if (errno == ENOENT || errno == ENOTDIR) continue;
    error = errno;
    if (error != EACCES) break;
  }
  return {.step = Step::execute, .error = error};
}

[[noreturn]] void become_program(const Plan& plan, int output, int line) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setsid();
  close(STDIN_FILENO);
  open("/dev/null", O_RDONLY);  // Takes the lowest free number.
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  // libdw opens files that are not closed on exec.
  close_range(STDERR_FILENO + 1, ~0U, CLOSE_RANGE_CLOEXEC);
  char go = 0;
  if (read(line, &go, 1) == 1) {
    const Failure failure = execute(plan);
    send(line, &failure, sizeof failure, MSG_NOSIGNAL);
  }
  _exit(127);
}

}  // namespace

Launch::Launch(Request& request) : request_(request) {
  if (request.argv.empty()) throw WorkError({.cause = "cannot start an empty command"});
  const Plan plan{.paths = places_of_program(request),
                  .argv = pointers_to(request.argv),
                  .variables = pointers_to(request.variables),
                  .cwd = request.cwd.empty() ? nullptr : request.cwd.c_str()};
  const std::string& name = request.argv.front();

  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_errno("start", name);
  output_ = Fd(ends[0]);
  const Fd child_output(ends[1]);
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw_errno("start", name);
  }
  line_ = Fd(ends[0]);
  const Fd child_line(ends[1]);

  process_ = fork();
  if (process_ < 0) throw_errno("start", name);
  if (process_ == 0) {
    line_.close();
    become_program(plan, child_output.get(), child_line.get());
  }
}

Fd Launch::release() {
  send(line_.get(), "g", 1, MSG_NOSIGNAL);
  return std::move(output_);
}

std::optional<std::string> Launch::failure() const {
  Failure failure;
  if (recv(line_.get(), &failure, sizeof failure, MSG_DONTWAIT) <= 0) return std::nullopt;
  const std::string start = "cannot start " + request_.argv.front() + ": ";
  const std::string reason = std::strerror(failure.error);
  if (failure.step == Step::enter_folder)
    return start + "cannot enter " + request_.cwd + ": " + reason;
  const std::string advice = advice_on(request_, failure.error);
  return start + reason + (advice.empty() ? "" : " (" + advice + ")");
}

}  // namespace assay::ci::trace
