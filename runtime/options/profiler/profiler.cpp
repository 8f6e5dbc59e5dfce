// SPDX-License-Identifier: Apache-2.0
#include "oprt/profiler.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <utility>

#include "dispatch/hooks.h"
#include "engine/engine.h"
#include "oprt/error.h"

namespace oprt {
namespace {

using Clock = std::chrono::steady_clock;

class EventLog {
 public:
  bool is_open() const { return is_open_; }

  void open() {
    const std::scoped_lock lock(mutex_);
    if (is_open_) throw Error("the profiler is recording already");
    origin_ = Clock::now();
    is_open_ = true;
  }

  /// Sets the start of `event`.
  void add(ProfileEvent event, Clock::time_point start) {
    const std::scoped_lock lock(mutex_);
    if (!is_open_ || start < origin_) return;
    event.start = start - origin_;
    events_.push_back(event);
  }

  std::vector<ProfileEvent> close() {
    const std::scoped_lock lock(mutex_);
    if (!is_open_) throw Error("the profiler is not recording");
    is_open_ = false;
    std::ranges::sort(events_, {}, &ProfileEvent::start);
    return std::exchange(events_, {});
  }

 private:
  std::mutex mutex_;
  std::atomic<bool> is_open_ = false;
  Clock::time_point origin_;
  std::vector<ProfileEvent> events_;
};

/// Two logs, so that a program which profiles itself takes nothing from OPRT_PROFILE's file.
struct Profiler {
  EventLog requested;
  EventLog whole_process;
  std::string path;
};

/// Never destroyed, because the engine's threads outlive statics.
Profiler& profiler() {
  static auto* const instance = new Profiler;
  return *instance;
}

void save_whole_process() {
  try {
    save_chrome_trace(profiler().whole_process.close(), profiler().path);
  } catch (const Error& error) {
    std::fprintf(stderr, "oprt: warning: OPRT_PROFILE: %s\n", error.message().c_str());
  }
}

[[gnu::constructor]] void start_if_asked_for() {
  const char* path = std::getenv("OPRT_PROFILE");
  if (path == nullptr || *path == '\0') return;
  profiler().path = path;
  profiler().whole_process.open();
  std::atexit(save_whole_process);  // The engine is drained before that.
}

}  // namespace

bool is_profiling() {
  return profiler().requested.is_open() || profiler().whole_process.is_open();
}

void record_event(const OperatorName& op, Backend backend, Clock::time_point start) {
  const auto duration = Clock::now() - start;
  thread_local const int thread = gettid();
  const ProfileEvent event{op.name, op.caller, backend, thread, {}, duration};
  profiler().requested.add(event, start);
  profiler().whole_process.add(event, start);
}

bool has_profiler() {
  return true;
}

void start_profiler() {
  global_engine().drain();
  profiler().requested.open();
}

std::vector<ProfileEvent> stop_profiler() {
  global_engine().drain();
  return profiler().requested.close();
}

}  // namespace oprt
