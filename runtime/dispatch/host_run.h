// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <algorithm>
#include <atomic>
#include <optional>
#include <span>
#include <vector>

#include "core/memory.h"
#include "core/parallel.h"
#include "dispatch/call.h"

// An operator can write its reference as a public member
//
//     template <class Run>
//     void compute(Run& run) const;
//
// whose loops are `run.for_each(count, cost, [=] OPRT_PORTABLE (Index i) { ... })`. A HostRun runs
// those on the CPU's threads, and the CUDA back end's Run has the same members and launches them on
// the GPU. So such a body captures only plain values (never `this`), throws and allocates nothing,
// calls only OPRT_PORTABLE, constexpr and <cmath> functions, and writes no element that another
// index reads or writes.

namespace oprt {

/// How a body reports a bad value in a tensor, such as an index out of range.
struct Alarm {
  struct State {
    int raised;
    double value;
  };
  State* state;

  OPRT_PORTABLE void raise(double value) const {
#ifdef __CUDA_ARCH__
    if (atomicExch(&state->raised, 1) == 0) state->value = value;
#else
    if (std::atomic_ref(state->raised).exchange(1) == 0) state->value = value;
#endif
  }
};

class HostRun {
 public:
  explicit HostRun(const Call& call) : call_(&call) {}

  /// For shapes and types.
  const Call& call() const { return *call_; }

  Reader input(std::size_t index = 0) const { return call_->reader(index); }
  Writer output(std::size_t index = 0) const { return call_->writer(index); }

  /// Memory that bodies share until the run ends. It is not initialised.
  template <class T>
  T* scratch(Index count) {
    return static_cast<T*>(allocate(count, sizeof(T)));
  }

  /// A copy of `values` that bodies can read.
  template <class T>
  const T* table(const std::vector<T>& values) {
    T* const copy = scratch<T>(std::ssize(values));
    std::copy(values.begin(), values.end(), copy);
    return copy;
  }

  /// Calls `body(i)` for each i below `count`, in any order. Later loops see what it wrote. `cost`
  /// is roughly the operations in one call.
  template <class Body>
  void for_each(Index count, Index cost, const Body& body) {
    parallel_for(count, cost, [&](Index begin, Index end) {
      const Body local = body;  // So that stores cannot seem to change what it captured.
      for (Index i = begin; i < end; ++i) local(i);
    });
  }

  Alarm alarm() { return {&alarm_}; }

  /// One of the values that the alarm was raised with.
  std::optional<double> raised() const;

 private:
  void* allocate(Index count, std::size_t size);

  const Call* call_;
  std::vector<Block> scratch_;
  Alarm::State alarm_{};
};

/// The body of Operator::reference for an operator that has compute().
template <class Op>
void run_on_host(const Op& op, const Call& call) {
  HostRun run(call);
  op.compute(run);
}

}  // namespace oprt
