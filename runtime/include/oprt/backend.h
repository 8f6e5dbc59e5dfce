// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <memory>
#include <string>

namespace oprt {

/// A set of kernels. What a back end has no kernel for runs on `reference`.
/// Later versions may add enumerators.
enum class Backend { reference, onednn, cuda };

/// The enumerator's name.
std::string to_string(Backend backend);

/// Whether `backend` was built and has the hardware that it needs.
bool is_available(Backend backend);

/// Where this thread's operators run: the innermost BackendScope, else `OPRT_BACKEND`, else the
/// fastest CPU back end that was built.
Backend current_backend();

/// While it lives, the operators that this thread calls run on `backend`.
class BackendScope {
 public:
  /// Throws Error, with the reason, if `backend` is not available.
  explicit BackendScope(Backend backend);
  BackendScope(const BackendScope&) = delete;
  BackendScope& operator=(const BackendScope&) = delete;
  ~BackendScope();

 private:
  std::unique_ptr<class DispatchScope> scope_;
};

}  // namespace oprt
