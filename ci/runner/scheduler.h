// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <stop_token>
#include <vector>

#include "ci/record/events.h"
#include "ci/runner/needs.h"
#include "ci/runner/trace/supervisor.h"

namespace assay::ci {

/// What one worker lends to the task that it runs.
struct Slot {
  Supervisor& supervisor;
  fs::path scratch;  ///< A folder that no other worker uses.
  std::stop_token stop;
};

/// Runs tasks on worker threads in the order added, within the machine's resources, and brings
/// their events to one thread. After a stop every task still runs, to report what it leaves undone.
class Scheduler {
 public:
  using Task = std::function<void(Slot&)>;

  /// There is a worker for each of `capacity.cpus`.
  explicit Scheduler(Resources capacity) : capacity_(capacity), free_(capacity) {}

  /// For any thread. A task that demands more than the capacity gets all of it.
  void add(Resources demand, Task task);
  void emit(Event event);
  void stop() { stop_.request_stop(); }
  bool has_stopped() const { return stop_.stop_requested(); }

  /// Returns when no task is left. If a task or the sink throws, it stops the rest and rethrows.
  void run(const Command& launcher, const fs::path& scratch, EventSink& sink,
           const std::stop_token& stop);

 private:
  struct Entry {
    Resources demand;
    Task task;
  };

  void work(const Command& launcher, const fs::path& scratch);
  void deliver(EventSink& sink);
  void fail();
  void reserve(const Resources& demand, int sign);
  bool is_done() const { return queue_.empty() && running_ == 0; }
  bool next_fits() const;

  const Resources capacity_;
  std::stop_source stop_;
  std::mutex mutex_;  ///< Guards all below.
  std::condition_variable changed_;
  std::condition_variable finished_;
  Resources free_;
  std::deque<Entry> queue_;
  int running_ = 0;
  std::vector<Event> events_;
  std::exception_ptr error_;
};

}  // namespace assay::ci
