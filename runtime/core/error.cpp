// SPDX-License-Identifier: Apache-2.0
#include "oprt/error.h"

#include <mutex>
#include <utility>

#include "core/stack_trace.h"

namespace oprt {

struct Error::State {
  std::string message;
  std::vector<std::uintptr_t> stack;
  std::mutex mutex;  ///< Several threads may catch one error.
  std::string text;  ///< Empty until what() is called.
};

[[gnu::noinline]] Error::Error(std::string message) : state_(std::make_shared<State>()) {
  state_->message = std::move(message);
  state_->stack = capture_stack(__builtin_return_address(0));
}

Error::Error(std::string message, const Error& origin) : state_(std::make_shared<State>()) {
  state_->message = std::move(message);
  state_->stack = origin.state_->stack;
}

const std::string& Error::message() const noexcept {
  return state_->message;
}

const char* Error::what() const noexcept {
  try {
    const std::scoped_lock lock(state_->mutex);
    if (state_->text.empty()) state_->text = state_->message + "\n" + format_stack(state_->stack);
    return state_->text.c_str();
  } catch (const std::exception&) {
    return state_->message.c_str();
  }
}

}  // namespace oprt
