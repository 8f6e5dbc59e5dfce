// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/trace/program/relay.h"

#include <netinet/in.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include <cerrno>
#include <cstdio>

#include "ci/runner/trace/polling.h"

namespace assay::ci::trace {
namespace {

using namespace std::chrono_literals;

// After a delivery the sources are left alone for a moment. A program that writes line by line
// then wakes nobody, and Nagle's algorithm joins its events into few packets.
constexpr auto rest = 1ms;

// A program that all but fills its pipe would have to wait, so there is no rest for a while.
constexpr std::size_t flood_size = 60'000;
constexpr auto flood_time = 10ms;

// Only a connection from outside the attempt stays open once its processes are gone.
constexpr auto closing_patience = 1s;

/// Gives the port, or 0.
int bind_to_loopback(int socket, int port) {
  sockaddr_in address{.sin_family = AF_INET,
                      .sin_port = htons(static_cast<std::uint16_t>(port)),
                      .sin_addr = {.s_addr = htonl(INADDR_LOOPBACK)}};
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  if (bind(socket, generic, size) != 0 || getsockname(socket, generic, &size) != 0) return 0;
  return ntohs(address.sin_port);
}

/// A loopback device that is down takes the bind and refuses only the connection.
bool is_reachable(int listener) {
  sockaddr address{};
  socklen_t size = sizeof address;
  const Fd probe(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  return getsockname(listener, &address, &size) == 0 && connect(probe.get(), &address, size) == 0;
}

/// To go on without a message would leave assay waiting, or blind to a sanitizer's report. If assay
/// is gone, the end of stdin says so.
void deliver(std::string_view wire) {
  if (write_all(STDOUT_FILENO, wire) || errno == EPIPE || errno == ECONNRESET) return;
  std::perror(cannot_report);
  _exit(3);
}

}  // namespace

void Relay::send(const Message& message) {
  append(wire_, message);
  deliver(wire_);
  wire_.clear();
}

int Relay::listen(int wanted) {
  listener_ = Fd(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  const int on = 1;
  setsockopt(listener_.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  int port = bind_to_loopback(listener_.get(), wanted);
  if (port == 0) port = bind_to_loopback(listener_.get(), 0);
  if (port != 0 && ::listen(listener_.get(), SOMAXCONN) == 0 && is_reachable(listener_.get())) {
    readable_by(listener_.get(), Clock::now() + closing_patience);
    accept_one();  // The probe.
    return port;
  }
  listener_.close();
  return 0;
}

Fd Relay::accept_one() const {
  if (!listener_.is_open()) return {};
  return Fd(accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
}

void Relay::begin() {
  while (accept_one().is_open()) {
  }
  connections_made_ = 0;
  rest_until_ = flood_until_ = {};
}

void Relay::add_sources(std::vector<pollfd>& fds) const {
  fds.push_back({.fd = output_.get(), .events = POLLIN});
  fds.push_back({.fd = listener_.get(), .events = POLLIN});
  for (const auto& connection : connections_) {
    fds.push_back({.fd = connection.socket.get(), .events = POLLIN});
  }
}

Clock::time_point Relay::watch(std::vector<pollfd>& fds) const {
  if (Clock::now() < rest_until_) return rest_until_;
  add_sources(fds);
  return Clock::time_point::max();
}

std::string Relay::take_events() {
  for (Fd socket = accept_one(); socket.is_open(); socket = accept_one()) {
    connections_.push_back({.number = connections_made_++, .socket = std::move(socket)});
  }
  std::string messages;
  for (auto& [number, socket] : connections_) {
    std::string bytes;
    if (read_some(socket.get(), bytes)) {
      append(messages, {.type = Type::events, .number = number, .body = bytes});
    } else if (errno != EAGAIN) {
      socket.close();
    }
  }
  std::erase_if(connections_, [](const Connection& each) { return !each.socket.is_open(); });
  return messages;
}

std::string Relay::take_output() {
  std::string bytes;
  if (!output_.is_open() || !readable_by(output_.get(), Clock::time_point::min())) return bytes;
  // Exactly what is there now: less would break the order, and more might never end.
  int waiting = 0;
  ioctl(output_.get(), FIONREAD, &waiting);
  bytes.resize(static_cast<std::size_t>(waiting));
  const auto count = read(output_.get(), bytes.data(), bytes.size());
  if (count <= 0) output_.close();
  bytes.resize(count > 0 ? static_cast<std::size_t>(count) : 0);
  return bytes;
}

void Relay::pump() {
  const std::string events = take_events();
  const std::string output = take_output();
  if (!output.empty()) append(wire_, {.type = Type::output, .body = output});
  wire_ += events;
  const auto now = Clock::now();
  if (output.size() >= flood_size) flood_until_ = now + flood_time;
  if (now >= flood_until_ && events.size() < flood_size) rest_until_ = now + rest;
  if (!is_muted_) deliver(wire_);
  wire_.clear();
}

void Relay::finish() {
  pump();
  output_.close();
  // The kernel goes on sending for a dead process, so each connection is read to its end. Time
  // spent waiting for assay does not count.
  Clock::duration left = closing_patience;
  for (int round = 0; round < 10'000 && !connections_.empty() && left > 0s; ++round) {
    std::vector<pollfd> fds;
    add_sources(fds);
    const auto start = Clock::now();
    poll_until(fds, start + left);
    left -= Clock::now() - start;
    pump();
  }
  connections_.clear();
}

}  // namespace assay::ci::trace
