// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <chrono>
#include <string_view>

#include "oprt/backend.h"

// What execute() tells the build options. Each function is defined in options/ when its option is
// on, and in options/absent/ when it is off.

namespace oprt {

/// Both are string literals.
struct OperatorName {
  std::string_view name;
  std::string_view caller;  ///< The public function that it is a part of, or empty.
};

// USE_PROFILER
bool is_profiling();
/// This thread has just finished `op`.
void record_event(const OperatorName& op, Backend backend,
                  std::chrono::steady_clock::time_point start);

// USE_SIGNAL_HANDLER
/// This thread starts `op`, which stays alive until the next call. Null says that it has finished.
void announce_operator(const OperatorName* op);
/// Lets the handler run even when this thread has used up its stack.
void reserve_signal_stack();

}  // namespace oprt
