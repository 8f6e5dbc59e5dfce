// SPDX-License-Identifier: Apache-2.0
#include "dispatch/dispatch.h"

#include <utility>

#include "core/settings.h"
#include "core/text.h"
#include "dispatch/backends.h"
#include "oprt/error.h"

namespace oprt {
namespace {

thread_local Dispatch scoped_dispatch;

}  // namespace

Dispatch dispatch_to(Backend backend) {
  if (const std::string reason = why_unavailable(backend); !reason.empty()) {
    throw Error(concat("the ", to_string(backend), " back end is not available: ", reason));
  }
  return {.kernels = find_kernels(backend),
          .debug_check = (backend == Backend::onednn && settings().onednn_debug) ||
                         (backend == Backend::cuda && settings().cuda_debug)};
}

Dispatch current_dispatch() {
  if (scoped_dispatch.kernels) return scoped_dispatch;
  return dispatch_to(settings().backend.value_or(fastest_cpu_backend()));
}

DispatchScope::DispatchScope(const Dispatch& dispatch)
    : outer_(std::exchange(scoped_dispatch, dispatch)) {}

DispatchScope::~DispatchScope() {
  scoped_dispatch = outer_;
}

std::string to_string(Backend backend) {
  const auto position = static_cast<std::size_t>(backend);
  if (position >= backend_names.size()) {
    throw Error(concat("there is no back end number ", static_cast<int>(backend)));
  }
  return std::string(backend_names[position]);
}

bool is_available(Backend backend) {
  return why_unavailable(backend).empty();
}

Backend current_backend() {
  return current_dispatch().kernels->backend;
}

BackendScope::BackendScope(Backend backend)
    : scope_(std::make_unique<DispatchScope>(dispatch_to(backend))) {}

BackendScope::~BackendScope() = default;

}  // namespace oprt
