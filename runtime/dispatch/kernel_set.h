// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <typeinfo>
#include <vector>

#include "dispatch/operator.h"
#include "oprt/backend.h"

namespace oprt {

/// A back end's way to compute one operator. It is never given an empty tensor. It has finished
/// when it returns, or it returns false to leave this call to the next kernel.
struct Kernel {
  const std::type_info* operator_type;
  bool (*run)(const Operator& op, const Call& call);
};

/// The list entry for a function that takes its own type of operator.
template <class Op, bool (*function)(const Op&, const Call&)>
Kernel kernel() {
  return {&typeid(Op), [](const Operator& op, const Call& call) {
            return function(static_cast<const Op&>(op), call);
          }};
}

struct Library {
  std::string name;
  std::string version;
};

/// One back end.
struct KernelSet {
  Backend backend;
  std::vector<Kernel> kernels{};     ///< Tried in order. The reference is the last resort.
  std::vector<Library> libraries{};  ///< What it is built on.
  std::string unavailable{};         ///< Why it cannot run on this machine. Empty if it can.

  /// The largest magnitude of an int8 weight whose products its kernels sum without saturating.
  int int8_weight_limit = 127;
  mutable std::atomic<std::int64_t> ran{0};       ///< Operators that it computed.
  mutable std::atomic<std::int64_t> compared{0};  ///< Of those, how many the debug check saw.
};

}  // namespace oprt
