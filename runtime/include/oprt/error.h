// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <exception>
#include <memory>
#include <string>

namespace oprt {

/// What oprt throws. It records the stack of the thread that makes it, so an error from an engine
/// thread still shows where it arose when it is rethrown at a read.
class Error : public std::exception {
 public:
  explicit Error(std::string message);
  /// A new message for the stack of `origin`.
  Error(std::string message, const Error& origin);
  Error(const Error&) = default;  ///< Also serves for moves, so an Error is never hollow.
  Error& operator=(const Error&) = default;
  ~Error() override = default;

  /// One line: the operator, if there is one, and the cause.
  const std::string& message() const noexcept;

  /// The message, a line `Stack trace:`, and a line for each frame, innermost first. The first call
  /// reads debug information, which can take a tenth of a second.
  const char* what() const noexcept override;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace oprt
