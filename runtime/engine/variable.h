// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <memory>

namespace oprt {

/// Stands for a piece of data whose readers and writers one Engine puts in order.
class Variable {
 private:
  friend class Engine;
  struct Claim;
  struct Failure;

  // All guarded by the engine's mutex.
  Claim* first_waiting_ = nullptr;
  Claim* last_waiting_ = nullptr;
  int readers_ = 0;
  bool has_writer_ = false;
  std::shared_ptr<Failure> failure_;  ///< Set if the last write failed or was skipped.
};

using VariablePtr = std::shared_ptr<Variable>;

}  // namespace oprt
