// SPDX-License-Identifier: Apache-2.0
#include "engine/engine.h"

#include <algorithm>
#include <exception>
#include <utility>

namespace oprt {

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
  std::list<Task> one_task(1);
  Task& task = one_task.front();
  task.work = std::move(work);
  task.runs_on_caller = workers_.empty();
  for (const VariablePtr& variable : reads) task.claim(variable).reads = true;
  for (const VariablePtr& variable : writes) task.claim(variable).writes = true;

  Lock lock(mutex_);
  enqueue(std::move(one_task));
  if (task.runs_on_caller) {
    progress_.wait(lock, [&] { return task.claims_waiting == 0; });
    execute(task, lock);
  }
}

void Engine::read(const VariablePtr& variable, const Work& work) {
  std::list<Task> one_task(1);
  one_task.front().runs_on_caller = true;
  one_task.front().claim(variable).reads = true;

  Lock lock(mutex_);
  Task& task = enqueue(std::move(one_task));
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

Engine::Task& Engine::enqueue(std::list<Task> one_task) {
  Task& task = one_task.front();
  task.position = one_task.begin();
  task.order = ++pushed_;
  task.claims_waiting = task.claims.size();
  unfinished_.splice(unfinished_.end(), one_task);
  if (task.claims.empty()) make_ready(task);
  for (Claim& claim : task.claims) {
    Variable& variable = *claim.variable;
    (variable.first_waiting_ ? variable.last_waiting_->next : variable.first_waiting_) = &claim;
    variable.last_waiting_ = &claim;
    grant_claims(variable);
  }
  return task;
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
    ready_.push_back(&task);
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
  lock.lock();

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
  unfinished_.erase(task.position);
}

void Engine::serve() {
  Lock lock(mutex_);
  while (true) {
    work_ready_.wait(lock, [this] { return stopping_ || !ready_.empty(); });
    if (ready_.empty()) return;
    Task& task = *ready_.front();
    ready_.pop_front();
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
