// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/trace/supervisor.h"

#include <sys/eventfd.h>

#include <cerrno>
#include <system_error>

#include "ci/runner/trace/channel.h"
#include "support/advice.h"
#include "support/errors.h"

namespace assay::ci {
namespace {

using namespace std::chrono_literals;
using trace::Channel;
using trace::Type;

// How long assay-trace may take to obey before it is given up. Stacks can need large debug files.
constexpr auto time_out_patience = 120s;
constexpr auto interrupt_patience = 2s;

trace::Request request_for(const Command& command, bool trace, bool may_leave_processes) {
  trace::Request request{.argv = command.argv,
                         .cwd = command.cwd,
                         .trace = trace,
                         .may_leave_processes = may_leave_processes};
  for (const auto& [name, value] : command.env) {
    request.variables.emplace_back(name + '=').append(value);
  }
  return request;
}

/// A program that the machine had no room to start has not failed: the work could not be done.
void throw_if_machine_is_short(const Ending& ending) {
  if (ending.kind != Ending::Kind::not_started) return;
  for (const int error : {EAGAIN, ENOMEM, EMFILE, ENFILE}) {
    if (ending.detail.ends_with(std::generic_category().message(error)))
      throw WorkError({.cause = ending.detail, .hint = advice_for(error)});
  }
}

/// Follows one program from its request to its ending.
class Exchange {
 public:
  Exchange(Channel& channel, Watcher& watcher) : channel_(channel), watcher_(watcher) {}

  /// `wake_fd` becomes readable when a stop is requested.
  Ending follow(const std::stop_token& stop, int wake_fd) {
    auto next_look = watcher_.look();
    while (true) {
      channel_.wait(is_running() ? std::min(next_look, watcher_.deadline()) : give_up_at_,
                    interrupted() ? -1 : wake_fd);
      if (auto ending = deliver()) return std::move(*ending);
      if (is_running()) next_look = watcher_.look();
      if (channel_.is_lost() || Clock::now() >= give_up_at_) return lost(stop);
      if (stop.stop_requested() && !interrupted()) {
        order(Type::interrupt, interrupt_patience);
      } else if (is_running() && Clock::now() >= watcher_.deadline()) {
        order(Type::time_out, time_out_patience);
      }
    }
  }

  /// What assay-trace said last. After `ending` it can run another program.
  Type last_word() const { return last_word_; }

 private:
  bool interrupted() const { return last_order_ == Type::interrupt; }
  bool is_running() const { return last_order_ == Type::run; }

  void order(Type type, Clock::duration patience) {
    channel_.send({.type = type});
    last_order_ = type;
    give_up_at_ = Clock::now() + patience;
  }

  std::optional<Ending> deliver() {
    while (const auto message = channel_.next()) {
      if (message->type == Type::output) {
        watcher_.on_output(message->body);
      } else if (message->type == Type::events) {
        watcher_.on_events(message->number, message->body);
      } else {
        last_word_ = message->type;
        return trace::decode_ending(message->body);
      }
    }
    return std::nullopt;
  }

  Ending lost(const std::stop_token& stop) const {
    if (stop.stop_requested()) return {.kind = Ending::Kind::interrupted};
    if (!is_running()) {
      return {.kind = Ending::Kind::timed_out,
              .detail = "no stacks: assay-trace was lost while it took them"};
    }
    if (const std::string said = channel_.errors(); contains(said, trace::cannot_report)) {
      throw WorkError(
          {.cause = said, .hint = "check that the machine has free memory, and run it again"});
    }
    return {.kind = Ending::Kind::crashed,
            .signal = "SIGKILL",
            .detail = "assay-trace, the program's parent, died; the program may have killed it"};
  }

  Channel& channel_;
  Watcher& watcher_;
  Type last_order_ = Type::run;
  Clock::time_point give_up_at_ = Clock::time_point::max();
  Type last_word_ = Type::hello;
};

}  // namespace

void Services::add(std::shared_ptr<Channel> host) {
  const std::scoped_lock lock(mutex_);
  hosts_.push_back(std::move(host));
}

void Services::end() {
  const std::scoped_lock lock(mutex_);
  hosts_.clear();
}

struct Supervisor::State {
  Command launcher;
  Fd wake;
  std::unique_ptr<Channel> channel;  ///< Null while a program runs, and after a loss.
  std::optional<int> port;           ///< Unset until somebody asks for it.

  void connect() {
    if (channel) channel->wait(Clock::time_point::min());
    if (channel && !channel->is_lost()) return;
    channel.reset();
    channel = std::make_unique<Channel>(launcher);
    if (port) listen();  // The caller may have put the old number into a command already.
  }

  void listen() {
    channel->send({.type = Type::listen, .number = port.value_or(0)});
    const auto answer = channel->answer();
    port = answer ? answer->number : 0;
  }
};

Supervisor::Supervisor(Command launcher) : state_(std::make_unique<State>()) {
  state_->launcher = std::move(launcher);
  state_->wake = Fd(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK));
  if (!state_->wake.is_open()) throw_errno("make an event descriptor");
  state_->connect();
}

Supervisor::~Supervisor() = default;

int Supervisor::event_port() {
  state_->connect();
  if (!state_->port) state_->listen();
  return *state_->port;
}

Ending Supervisor::run(const Command& command, bool trace, Watcher& watcher,
                       const std::stop_token& stop, Services* services) {
  if (stop.stop_requested()) return {.kind = Ending::Kind::interrupted};
  state_->connect();
  const int wake_fd = state_->wake.get();
  eventfd_t earlier_stops = 0;
  eventfd_read(wake_fd, &earlier_stops);
  const std::stop_callback on_stop(stop, [wake_fd] { eventfd_write(wake_fd, 1); });

  // Owned here, so that an exception from the watcher hangs up, and that kills the program.
  auto channel = std::move(state_->channel);
  channel->send(
      {.type = Type::run, .body = encode(request_for(command, trace, services != nullptr))});
  Exchange exchange(*channel, watcher);
  Ending ending = exchange.follow(stop, wake_fd);
  if (exchange.last_word() == Type::ending) {
    state_->channel = std::move(channel);
  } else if (exchange.last_word() == Type::hosting && services) {
    services->add(std::move(channel));
  }
  throw_if_machine_is_short(ending);
  return ending;
}

}  // namespace assay::ci
