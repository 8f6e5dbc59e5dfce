// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "dispatch/kernel_set.h"

namespace oprt {

/// How operators run.
struct Dispatch {
  const KernelSet* kernels = nullptr;  ///< Must outlive the work that uses it.
  bool debug_check = false;            ///< Whether each kernel is compared with the reference.
};

/// `backend`, with the debug check if the settings ask for it there.
/// Throws Error, with the reason, if it is not available.
Dispatch dispatch_to(Backend backend);

/// That of this thread's innermost DispatchScope, else what the settings ask for.
Dispatch current_dispatch();

class DispatchScope {
 public:
  explicit DispatchScope(const Dispatch& dispatch);
  DispatchScope(const DispatchScope&) = delete;
  DispatchScope& operator=(const DispatchScope&) = delete;
  ~DispatchScope();

 private:
  Dispatch outer_;
};

}  // namespace oprt
