// SPDX-License-Identifier: Apache-2.0
#include "cli/bench/timing.h"

#include <algorithm>
#include <ctime>

#include "core/memory.h"
#include "core/openmp_threads.h"
#include "core/settings.h"
#include "core/tensor_data.h"
#include "engine/engine.h"
#include "oprt/backend.h"
#include "oprt/error.h"
#include "oprt/profiler.h"

namespace oprt::cli {
namespace {

Microseconds by_wall_clock(const Trial& trial) {
  const auto start = std::chrono::steady_clock::now();
  trial.run();
  wait_all();
  return std::chrono::steady_clock::now() - start;
}

Microseconds by_profiler(const Trial& trial) {
  start_profiler();
  try {
    trial.run();
  } catch (...) {
    stop_profiler();
    throw;
  }
  Microseconds total{};
  for (const ProfileEvent& event : stop_profiler()) total += event.duration;
  wait_all();
  return total;
}

/// As exchange_openmp_threads, where the operators run.
int exchange_threads(int threads) {
  int before = 1;
  global_engine().push([&] { before = exchange_openmp_threads(threads); }, {}, {});
  global_engine().drain();
  return before;
}

}  // namespace

Microseconds percentile(const std::vector<Microseconds>& sorted, int percent) {
  return sorted.at((sorted.size() * percent + 99) / 100 - 1);
}

Timing time_trial(std::string name, const Trial& trial, const TimingOptions& options) {
  Timing timing{.name = std::move(name), .runs = options.runs};
  std::vector<Microseconds> times;
  for (std::int64_t i = -options.warmup; i < options.runs; ++i) {
    trial.prepare();
    wait_all();
    reset_peak_memory();
    const std::size_t before = memory_use().now;
    const std::clock_t start = std::clock();
    const Microseconds time = options.by_profiler ? by_profiler(trial) : by_wall_clock(trial);
    if (i < 0) continue;
    const std::chrono::duration<double, std::ratio<1, CLOCKS_PER_SEC>> used(std::clock() - start);
    times.push_back(time / trial.repeats);
    timing.processor += used / trial.repeats / options.runs;
    timing.peak_bytes = std::max(timing.peak_bytes, memory_use().peak - before);
  }
  std::ranges::sort(times);
  timing.median = (times[times.size() / 2] + times[(times.size() - 1) / 2]) / 2;
  timing.p90 = percentile(times, 90);
  timing.p99 = percentile(times, 99);
  return timing;
}

void forget_layouts(const std::vector<Tensor>& inputs) {
  if (current_backend() == Backend::cuda) return;
  for (const Tensor& x : inputs) TensorData::of(x)->storage.modify_host();
}

void bring_to_row_major(const std::vector<Tensor>& outputs) {
  if (current_backend() == Backend::cuda) return;
  for (const Tensor& y : outputs) {
    const TensorDataPtr& data = TensorData::of(y);
    global_engine().push([data] { data->storage.read_host(); }, {data->variable}, {});
  }
}

ThreadScope::ThreadScope(int threads) : before_(exchange_threads(0)), threads_(before_) {
  if (threads == 0) return;
  if (settings().engine_threads > 1) {
    throw Error("--threads needs OPRT_ENGINE_THREADS to be 0 or 1; or set OMP_NUM_THREADS");
  }
  exchange_threads(threads);
  threads_ = exchange_threads(0);
  if (threads_ != threads) throw Error("--threads above 1 needs a build with USE_OPENMP");
}

ThreadScope::~ThreadScope() {
  if (threads_ != before_) exchange_threads(before_);
}

}  // namespace oprt::cli
