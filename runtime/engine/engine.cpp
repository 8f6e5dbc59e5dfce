// SPDX-License-Identifier: Apache-2.0
#include "engine/engine.h"

#include <algorithm>
#include <chrono>
#include <exception>
#include <utility>

namespace oprt {
namespace {

constexpr std::size_t most_spare_tasks = 4096;

/// To sleep and be woken costs more than a small operator does, so a thread first waits awake for
/// about as long as that would take.
template <class Condition>
bool spin_until(const Condition& holds) {
  if (holds()) return true;
  const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(20);
  while (std::chrono::steady_clock::now() < end) {
    if (holds()) return true;
  }
  return false;
}

void relock(std::unique_lock<std::mutex>& lock) {
  if (!spin_until([&] { return lock.try_lock(); })) lock.lock();
}

}  // namespace

/// One task's use of one variable, and its place in that variable's queue.
struct Variable::Claim {
  VariablePtr variable;
  Engine::Task* task = nullptr;
  bool reads = false;
  bool writes = false;
  Claim* next = nullptr;
};

struct Variable::Failure {
  std::uint64_t order;  ///< Of the task that threw.
  std::exception_ptr exception;
};

struct Engine::Task {
  Work work;
  std::vector<Claim> claims;  ///< One for each distinct variable.
  bool runs_on_caller = false;
  std::size_t claims_waiting = 0;
  std::uint64_t order = 0;
  std::list<Task>::iterator position;
  Task* next_ready = nullptr;

  Claim& claim(const VariablePtr& variable) {
    const auto found = std::ranges::find(claims, variable, &Claim::variable);
    if (found != claims.end()) return *found;
    return claims.emplace_back(Claim{.variable = variable, .task = this});
  }
};

Engine::Engine(unsigned workers) {
  try {
    while (workers_.size() < workers) workers_.emplace_back(&Engine::serve, this);
  } catch (...) {
    stop();
    throw;
  }
}

Engine::~Engine() {
  drain();
  stop();
}

void Engine::push(Work work, const std::vector<VariablePtr>& reads,
                  const std::vector<VariablePtr>& writes) {
  Lock lock = acquire();
  Task& task = new_task(workers_.empty());
  task.work = std::move(work);
  for (const VariablePtr& variable : reads) task.claim(variable).reads = true;
  for (const VariablePtr& variable : writes) task.claim(variable).writes = true;
  enqueue(task);
  if (task.runs_on_caller) {
    progress_.wait(lock, [&] { return task.claims_waiting == 0; });
    execute(task, lock);
  }
}

void Engine::read(const VariablePtr& variable, const Work& work) {
  Lock lock = acquire();
  Task& task = new_task(true);
  task.claim(variable).reads = true;
  enqueue(task);
  progress_.wait(lock, [&] { return task.claims_waiting == 0; });
  std::exception_ptr exception;
  if (variable->failure_) {
    exception = variable->failure_->exception;
    std::erase(unreported_, variable->failure_);
  } else {
    lock.unlock();
    try {
      work();
    } catch (...) {
      exception = std::current_exception();
    }
    lock.lock();
  }
  finish(task, nullptr);
  if (exception) std::rethrow_exception(exception);
}

void Engine::drain() {
  Lock lock(mutex_);
  const std::uint64_t last = pushed_;
  progress_.wait(lock, [&] { return unfinished_.empty() || unfinished_.front().order > last; });
}

void Engine::wait_all() {
  drain();
  const Lock lock(mutex_);
  const auto failures = std::exchange(unreported_, {});
  if (failures.empty()) return;
  std::rethrow_exception(std::ranges::min(failures, {}, &Failure::order)->exception);
}

Engine::Lock Engine::acquire() {
  Lock lock(mutex_, std::defer_lock);
  relock(lock);
  return lock;
}

/// It stays first among the spare ones until enqueue(), so an exception before that loses nothing.
Engine::Task& Engine::new_task(bool runs_on_caller) {
  if (spare_.empty()) spare_.emplace_front();
  Task& task = spare_.front();
  task.position = spare_.begin();
  task.claims.clear();
  task.runs_on_caller = runs_on_caller;
  return task;
}

void Engine::enqueue(Task& task) {
  task.order = ++pushed_;
  task.claims_waiting = task.claims.size();
  unfinished_.splice(unfinished_.end(), spare_, task.position);
  if (task.claims.empty()) make_ready(task);
  for (Claim& claim : task.claims) {
    Variable& variable = *claim.variable;
    (variable.first_waiting_ ? variable.last_waiting_->next : variable.first_waiting_) = &claim;
    variable.last_waiting_ = &claim;
    grant_claims(variable);
  }
}

void Engine::grant_claims(Variable& variable) {
  while (const Claim* claim = variable.first_waiting_) {
    if (variable.has_writer_ || (claim->writes && variable.readers_ > 0)) return;
    variable.first_waiting_ = claim->next;
    if (claim->writes) {
      variable.has_writer_ = true;
    } else {
      ++variable.readers_;
    }
    if (--claim->task->claims_waiting == 0) make_ready(*claim->task);
  }
}

void Engine::make_ready(Task& task) {
  if (task.runs_on_caller) {
    progress_.notify_all();
  } else {
    task.next_ready = nullptr;
    (first_ready_ ? last_ready_->next_ready : first_ready_) = &task;
    last_ready_ = &task;
    has_ready_.store(true, std::memory_order_relaxed);
    work_ready_.notify_one();
  }
}

void Engine::execute(Task& task, Lock& lock) {
  std::shared_ptr<Failure> failure;
  for (const Claim& claim : task.claims) {
    const auto& kept = claim.variable->failure_;
    if (claim.reads && kept && (!failure || kept->order < failure->order)) failure = kept;
  }

  lock.unlock();
  std::exception_ptr exception;
  try {
    if (!failure) task.work();
  } catch (...) {
    exception = std::current_exception();
  }
  task.work = nullptr;  // What it holds may be slow to free, so not under the lock.
  relock(lock);

  if (exception) {
    failure = std::make_shared<Failure>(Failure{task.order, std::move(exception)});
    unreported_.push_back(failure);
  }
  finish(task, failure);
}

void Engine::finish(Task& task, const std::shared_ptr<Failure>& failure) {
  for (const Claim& claim : task.claims) {
    Variable& variable = *claim.variable;
    if (claim.writes) {
      variable.has_writer_ = false;
      variable.failure_ = failure;
    } else {
      --variable.readers_;
    }
    grant_claims(variable);
  }
  if (task.position == unfinished_.begin()) progress_.notify_all();
  task.claims.clear();
  spare_.splice(spare_.begin(), unfinished_, task.position);
  if (spare_.size() > most_spare_tasks) spare_.pop_back();
}

void Engine::serve() {
  Lock lock(mutex_);
  while (true) {
    if (!first_ready_) {
      lock.unlock();
      spin_until([this] { return has_ready_.load(std::memory_order_relaxed); });
      relock(lock);
    }
    work_ready_.wait(lock, [this] { return stopping_ || first_ready_ != nullptr; });
    if (!first_ready_) return;
    Task& task = *std::exchange(first_ready_, first_ready_->next_ready);
    has_ready_.store(first_ready_ != nullptr, std::memory_order_relaxed);
    execute(task, lock);
  }
}

void Engine::stop() {
  {
    const Lock lock(mutex_);
    stopping_ = true;
  }
  work_ready_.notify_all();
  for (std::thread& worker : workers_) worker.join();
}

}  // namespace oprt
