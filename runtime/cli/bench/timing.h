// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "oprt/tensor.h"

namespace oprt::cli {

using Microseconds = std::chrono::duration<double, std::micro>;

struct TimingOptions {
  std::int64_t warmup = 25;
  std::int64_t runs = 100;
  bool by_profiler = false;  ///< The operators' own times, rather than the wall clock.
};

struct Timing {
  std::string name;
  std::int64_t runs = 0;
  Microseconds median{};
  Microseconds p90{};
  Microseconds p99{};
  Microseconds processor{};  ///< The mean, of all threads together.
  std::size_t peak_bytes =
      0;  ///< Of tensors and scratch on the host, beyond what the run began with.
};

struct Trial {
  std::function<void()> prepare;  ///< Before each run, and not timed.
  std::function<void()> run;
  std::int64_t repeats = 1;  ///< How often one run does what the times are of.
};

/// The clock starts with the engine idle, and stops when it is idle again.
Timing time_trial(std::string name, const Trial& trial, const TimingOptions& options);

/// The nearest rank: the least of `sorted` that `percent` of them do not exceed.
Microseconds percentile(const std::vector<Microseconds>& sorted, int percent);

// On the CPU, a timing begins and ends in row-major order, so it includes any change of layout.
/// Makes `inputs` as if they had just been written. The engine must be idle.
void forget_layouts(const std::vector<Tensor>& inputs);
void bring_to_row_major(const std::vector<Tensor>& outputs);

/// While it lives, OpenMP gives the engine's operators this many threads. 0 changes nothing.
class ThreadScope {
 public:
  explicit ThreadScope(int threads);
  ThreadScope(const ThreadScope&) = delete;
  ThreadScope& operator=(const ThreadScope&) = delete;
  ~ThreadScope();

  int threads() const { return threads_; }

 private:
  int before_;
  int threads_;
};

}  // namespace oprt::cli
