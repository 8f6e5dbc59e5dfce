// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/trace/channel.h"

#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <thread>

#include "ci/runner/trace/polling.h"
#include "support/errors.h"

namespace assay::ci::trace {
namespace {

using namespace std::chrono_literals;

constexpr auto answer_patience = 120s;  // A launcher may have a container to start first.
constexpr auto exit_patience = 10s;

}  // namespace

Channel::Channel(const Command& launcher) : errors_(memfd_create("errors", MFD_CLOEXEC)) {
  // A socket, because a pipe cannot be written without the risk of SIGPIPE.
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw_errno("make a socket for assay-trace");
  }
  socket_ = Fd(ends[0]);
  Fd far_end(ends[1]);
  process_ = spawn(launcher, {.in = far_end.get(), .out = far_end.get(), .err = errors_.get()});
  far_end.close();
  try {
    const auto hello = answer();
    if (!hello) throw_no_greeting(launcher);
    if (hello->body != greeting) {
      throw WorkError({.cause = "assay-trace belongs to another version of assay",
                       .hint = "build or install both programs together"});
    }
  } catch (...) {
    hang_up();
    throw;
  }
}

std::string Channel::errors() const {
  std::string text;
  lseek(errors_.get(), 0, SEEK_SET);
  return read_some(errors_.get(), text) ? shorten(trim(text), 1000) : "";
}

void Channel::throw_no_greeting(const Command& launcher) const {
  const std::string said = errors();
  throw WorkError({.cause = "cannot start " + shell_join(launcher.argv) + ": " +
                            (said.empty() ? "it gave no answer" : said),
                   .hint = "check that assay-trace lies beside assay, and is of the same version"});
}

void Channel::send(const Message& message) {
  std::string wire;
  append(wire, message);
  for (std::string_view rest = wire; !rest.empty();) {
    const auto sent = ::send(socket_.get(), rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return;
    if (sent > 0) rest.remove_prefix(static_cast<std::size_t>(sent));
  }
}

void Channel::wait(Clock::time_point limit, int wake_fd) {
  std::array<pollfd, 2> fds{
      {{.fd = socket_.get(), .events = POLLIN}, {.fd = wake_fd, .events = POLLIN}}};
  if (poll_until(fds, limit) && fds[0].revents != 0) lost_ = !inbox_.fill(socket_.get());
}

std::optional<Message> Channel::answer() {
  const auto limit = Clock::now() + answer_patience;
  auto message = next();
  while (!message && !lost_ && Clock::now() < limit) {
    wait(limit);
    message = next();
  }
  return message;
}

void Channel::hang_up() noexcept {
  socket_.close();
  const auto limit = Clock::now() + exit_patience;
  while (waitpid(process_, nullptr, WNOHANG) == 0) {
    if (Clock::now() > limit) kill(process_, SIGKILL);
    std::this_thread::sleep_for(200us);
  }
}

}  // namespace assay::ci::trace
