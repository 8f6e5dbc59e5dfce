// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include "oprt/backend.h"

// Times each operator where it runs, so without its wait in the engine's queue.
//
//     start_profiler();
//     network(images);
//     save_chrome_trace(stop_profiler(), "trace.json");

namespace oprt {

/// One operator that was computed. The texts last as long as the process.
struct ProfileEvent {
  std::string_view name;
  std::string_view caller;  ///< The public function that it was only a part of, or empty.
  Backend backend;          ///< The one that did the work, which may not be the one asked for.
  int thread;               ///< The system's id of the thread.
  std::chrono::nanoseconds start;     ///< Since the profiler was started.
  std::chrono::nanoseconds duration;  ///< With the debug check, if that is on.
};

/// Whether oprt was built with USE_PROFILER. Without it, the other functions throw Error.
bool has_profiler();

/// Waits for the operators called so far, then records those of every thread.
/// Throws Error if it is recording already.
void start_profiler();

/// Waits for the operators called so far, and gives those that succeeded, in the order of their
/// starts. Errors stay with their tensors. Throws Error if it was not recording.
std::vector<ProfileEvent> stop_profiler();

/// Writes a file for Perfetto or chrome://tracing. Throws Error if it cannot.
void save_chrome_trace(const std::vector<ProfileEvent>& events, const std::string& path);

}  // namespace oprt
