// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/trace/program/attempt.h"

#include <malloc.h>

#include <algorithm>

#include "ci/runner/trace/polling.h"
#include "ci/runner/trace/program/hang.h"
#include "ci/runner/trace/program/launch.h"
#include "ci/runner/trace/program/procfs.h"
#include "ci/runner/trace/program/tracer.h"
#include "support/errors.h"

namespace assay::ci::trace {
namespace {

using namespace std::chrono_literals;

/// Time for the likes of `tee` to finish after the first process has ended.
constexpr auto straggler_grace = 100ms;

bool is_alive(pid_t process) {
  const auto status = status_of(process);
  return status && (!status->is_dead() || threads_of(process).size() > 1);
}

class Attempt {
 public:
  Attempt(Slot& slot, Request& request)
      : slot_(slot), launch_(request), tracer_(launch_.process(), slot.leak_checkers) {
    if (request.trace) tracer_.seize();
    slot_.relay.begin();
    slot_.relay.read_output_from(launch_.release());
  }

  /// Gives nothing if it has sent the ending itself.
  std::optional<Ending> run(bool may_leave_processes) {
    while (!tracer_.first_has_ended() && !order_) step(Clock::time_point::max());
    Ending ending = tracer_.first_has_ended() ? own_ending() : ordered_ending();
    if (may_leave_processes && ending.exit_code == 0 && ending.leaked > 0 && !order_) {
      host(std::move(ending));
      return std::nullopt;
    }
    if (!tracer_.is_alone()) spent_ = !kill_descendants();
    slot_.relay.finish();
    if (spent_) {
      if (!ending.detail.empty()) ending.detail += "; ";
      ending.detail += "a process could not be killed";
    }
    return ending;
  }

  /// Whether a process is left, which would pass for one of the next attempt's.
  bool is_spent() const { return spent_; }

 private:
  /// Waits for something to happen and deals with a bounded amount of each kind, so that neither
  /// endless output nor endless signals can keep an order waiting.
  void step(Clock::time_point limit) {
    take_orders();
    if (order_) return;
    fds_.assign(
        {{.fd = STDIN_FILENO, .events = POLLIN}, {.fd = slot_.children.fd(), .events = POLLIN}});
    limit = std::min(limit, slot_.relay.watch(fds_));
    poll_until(fds_, backlog_ ? Clock::time_point::min() : limit);

    const auto is_ready = [](const pollfd& entry) { return entry.revents != 0; };
    if (backlog_ || is_ready(fds_[1])) {
      slot_.children.clear();
      backlog_ = tracer_.handle_events();
    }
    if (std::any_of(fds_.begin() + 2, fds_.end(), is_ready)) slot_.relay.pump();
    if (is_ready(fds_[0]) && !slot_.inbox.fill(STDIN_FILENO)) order_ = Type::interrupt;
  }

  void host(Ending ending) {
    ending.leaked = 0;
    slot_.relay.pump();
    slot_.relay.send({.type = Type::hosting, .body = encode(ending)});
    slot_.relay.mute();
    while (!order_) step(Clock::time_point::max());
    kill_descendants();
  }

  void take_orders() {
    while (const auto message = slot_.inbox.next()) order_ = message->type;
  }

  Ending own_ending() {
    const auto limit = Clock::now() + straggler_grace;
    while (!tracer_.is_alone() && !order_ && Clock::now() < limit) step(limit);
    if (auto failure = launch_.failure()) return {.detail = std::move(*failure)};
    const auto leaked = tracer_.is_alone() ? 0 : std::ranges::count_if(descendants(), is_alive);
    Ending ending = tracer_.ending();
    ending.leaked = static_cast<int>(leaked);
    return ending;
  }

  Ending ordered_ending() const {
    return order_ == Type::time_out ? describe_hang() : Ending{.kind = Ending::Kind::interrupted};
  }

  Slot& slot_;
  Launch launch_;
  Tracer tracer_;
  std::vector<pollfd> fds_;
  std::optional<Type> order_;
  bool backlog_ = false;
  bool spent_ = false;
};

}  // namespace

void run_attempt(Slot& slot, Request request) {
  Ending ending;
  bool spent = false;
  try {
    Attempt attempt(slot, request);
    auto own = attempt.run(request.may_leave_processes);
    if (!own) return;
    ending = std::move(*own);
    spent = attempt.is_spent();
  } catch (const WorkError& error) {
    ending.detail = error.what();
    spent = !kill_descendants();
  }
  slot.relay.send({.type = spent ? Type::last_ending : Type::ending, .body = encode(ending)});
  // Debug information is large, and memory that is kept slows every later fork.
  if (!ending.frames.empty() || !ending.threads.empty()) malloc_trim(0);
}

}  // namespace assay::ci::trace
