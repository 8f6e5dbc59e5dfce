// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/scheduler.h"

#include <algorithm>
#include <optional>
#include <thread>

namespace assay::ci {

void Scheduler::add(Resources demand, Task task) {
  demand = {.cpus = std::min(demand.cpus, capacity_.cpus),
            .memory = std::min(demand.memory, capacity_.memory),
            // Nothing tells a test which GPU is its own, so tests that need any take turns.
            .gpus = demand.gpus > 0 ? capacity_.gpus : 0};
  const std::scoped_lock lock(mutex_);
  queue_.push_back({.demand = demand, .task = std::move(task)});
  changed_.notify_one();
}

void Scheduler::emit(Event event) {
  const std::scoped_lock lock(mutex_);
  events_.push_back(std::move(event));
}

bool Scheduler::next_fits() const {
  if (queue_.empty()) return false;
  const Resources& demand = queue_.front().demand;
  return demand.cpus <= free_.cpus && demand.memory <= free_.memory && demand.gpus <= free_.gpus;
}

void Scheduler::reserve(const Resources& demand, int sign) {
  running_ += sign;
  free_.cpus -= sign * demand.cpus;
  free_.gpus -= sign * demand.gpus;
  free_.memory = sign > 0 ? free_.memory - demand.memory : free_.memory + demand.memory;
  if (next_fits()) changed_.notify_one();
}

void Scheduler::fail() {
  {
    const std::scoped_lock lock(mutex_);
    if (!error_) error_ = std::current_exception();
  }
  stop_.request_stop();
}

void Scheduler::work(const Command& launcher, const fs::path& scratch) {
  std::optional<Supervisor> supervisor;
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return next_fits() || is_done(); });
    if (is_done()) break;
    Entry entry = std::move(queue_.front());
    queue_.pop_front();
    reserve(entry.demand, 1);
    lock.unlock();
    try {
      if (!supervisor) {
        fs::create_directories(scratch);
        supervisor.emplace(launcher);
      }
      Slot slot{.supervisor = *supervisor, .scratch = scratch, .stop = stop_.get_token()};
      std::exchange(entry.task, {})(slot);
    } catch (...) {
      fail();
    }
    lock.lock();
    reserve(entry.demand, -1);
  }
  changed_.notify_all();
  finished_.notify_all();
}

void Scheduler::deliver(EventSink& sink) {
  // Collecting for a moment makes one commit serve many results.
  constexpr std::chrono::milliseconds burst(25);
  for (bool done = false; !done;) {
    std::unique_lock lock(mutex_);
    done = finished_.wait_for(lock, burst, [&] { return is_done(); });
    const auto events = std::exchange(events_, {});
    lock.unlock();
    for (const auto& event : events) sink.accept(event);
    sink.flush();
  }
}

void Scheduler::run(const Command& launcher, const fs::path& scratch, EventSink& sink,
                    const std::stop_token& stop) {
  const std::stop_callback forward(stop, [&] { stop_.request_stop(); });
  {
    std::vector<std::jthread> workers;
    try {
      for (int i = 0; i < capacity_.cpus; ++i) {
        workers.emplace_back([&, i] { work(launcher, scratch / std::to_string(i)); });
      }
      deliver(sink);
    } catch (...) {
      fail();
    }
  }
  if (error_) std::rethrow_exception(error_);
}

}  // namespace assay::ci
