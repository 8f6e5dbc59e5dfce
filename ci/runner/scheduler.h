// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <condition_variable>

#include <exception>
#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <stop_token>
#include <vector>

#include "ci/record/events.h"
#include "ci/runner/needs.h"
#include "ci/runner/out_of_memory.h"
#include "ci/runner/trace/supervisor.h"

namespace assay::ci {

/// What one worker lends to the task that it runs.
struct Slot {
  Supervisor& supervisor;
  OutOfMemoryWatch& memory;
  fs::path scratch;  ///< A folder that no other worker uses.
  std::stop_token stop;
};

/// What a task needs while it runs.
struct Demand {
  Resources resources;  ///< One that asks for more than there is gets all of it.
  Strings locks;        ///< No two running tasks hold the same.
  /// The longest task that fits goes first, and among equals the oldest. By default, ahead of
  /// tests.
  Duration expected = Duration::max();
};

/// Runs tasks on worker threads, within the machine's resources, and brings their events to one
/// thread. After a stop every task still runs, to report what it leaves undone.
class Scheduler {
 public:
  struct Task {
    Demand demand;
    std::function<void(Slot&)> work;
  };

  /// There is a worker for each of `capacity.cpus`.
  explicit Scheduler(Resources capacity) : capacity_(capacity), free_(capacity) {}

  /// For any thread.
  void add(std::vector<Task> tasks);
  void emit(Event event);
  void stop() { stop_.request_stop(); }
  bool has_stopped() const { return stop_.stop_requested(); }

  /// Returns when no task is left. If a task or the sink throws, it stops the rest and rethrows.
  void run(const Command& launcher, const fs::path& scratch, EventSink& sink,
           const std::stop_token& stop);

 private:
  using Queue = std::multimap<Duration, Task, std::greater<>>;

  void work(const Command& launcher, const fs::path& scratch);
  void deliver(EventSink& sink);
  void fail();
  void reserve(const Demand& demand, int sign);
  bool is_done() const { return queue_.empty() && running_ == 0; }
  Queue::iterator next();

  const Resources capacity_;
  std::stop_source stop_;
  std::mutex mutex_;  ///< Guards all below.
  std::condition_variable changed_;
  std::condition_variable finished_;
  std::condition_variable drained_;
  Resources free_;
  std::set<std::string> held_;
  Queue queue_;
  int running_ = 0;
  std::vector<Event> events_;
  std::exception_ptr error_;
};

}  // namespace assay::ci
