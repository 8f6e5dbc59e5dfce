// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <list>
#include <mutex>
#include <thread>
#include <vector>

#include "engine/variable.h"

namespace oprt {

/// Runs work on threads, with the result of running it in the order it was pushed: readers of a
/// variable may overlap, and a writer has it alone.
///
/// An exception from work is kept in the variables that it writes. Work that reads such a variable
/// is skipped, and hands on the exception that was pushed earliest. A clean overwrite clears it.
///
/// Any thread may call any member, but work must not call its own engine.
class Engine {
 public:
  using Work = std::function<void()>;

  /// With no workers the engine is serial: push() runs the work before it returns, so a debugger
  /// shows who called it. Errors still wait for a read.
  explicit Engine(unsigned workers);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine();  ///< Finishes all work first.

  /// A variable may appear more than once, and in both lists.
  void push(Work work, const std::vector<VariablePtr>& reads,
            const std::vector<VariablePtr>& writes);

  /// Runs `work` on this thread as a reader of `variable`, or throws the exception that it keeps.
  void read(const VariablePtr& variable, const Work& work);

  /// Waits for the work pushed so far.
  void drain();

  /// drain(), then throws the earliest exception that read() has not thrown, and forgets the rest.
  void wait_all();

 private:
  friend class Variable;
  struct Task;
  using Claim = Variable::Claim;
  using Failure = Variable::Failure;
  using Lock = std::unique_lock<std::mutex>;

  Lock acquire();

  // These need the mutex held.
  Task& new_task(bool runs_on_caller);
  void enqueue(Task& task);
  void grant_claims(Variable& variable);
  void make_ready(Task& task);
  void execute(Task& task, Lock& lock);
  void finish(Task& task, const std::shared_ptr<Failure>& failure);

  void serve();
  void stop();

  std::mutex mutex_;
  std::condition_variable work_ready_;  ///< Wakes workers.
  std::condition_variable progress_;    ///< Wakes callers.
  std::list<Task> unfinished_;          ///< In the order pushed.
  std::list<Task> spare_;               ///< Finished ones, so that a push need not allocate.
  Task* first_ready_ = nullptr;
  Task* last_ready_ = nullptr;
  std::atomic<bool> has_ready_{false};  ///< A hint for workers that do not hold the mutex.
  std::vector<std::shared_ptr<Failure>> unreported_;
  std::uint64_t pushed_ = 0;
  bool stopping_ = false;
  std::vector<std::thread> workers_;
};

/// The engine behind every Tensor, with `OPRT_ENGINE_THREADS` workers. A thread that has used it
/// waits for the outstanding work when it ends, the main thread included.
Engine& global_engine();

}  // namespace oprt
