// SPDX-License-Identifier: Apache-2.0
#include "testing/kernel_coverage.h"

#include <algorithm>
#include <mutex>
#include <set>
#include <typeindex>

#include "testing/examples.h"

namespace oprt::test {
namespace {

/// A Kernel is a plain function, so it can carry no state.
struct Notes {
  const KernelSet* kernels = nullptr;
  std::mutex mutex;
  std::set<std::type_index> taken;
};

Notes& notes() {
  static Notes instance;
  return instance;
}

bool run_and_note(const Operator& op, const Call& call) {
  const bool ran = std::ranges::any_of(notes().kernels->kernels, [&](const Kernel& one) {
    return one.operator_type == &typeid(op) && one.run(op, call);
  });
  const std::scoped_lock lock(notes().mutex);
  if (ran) notes().taken.emplace(typeid(op));
  return ran;
}

}  // namespace

KernelCoverage::KernelCoverage(const KernelSet& kernels)
    : spies_{.backend = kernels.backend, .int8_weight_limit = kernels.int8_weight_limit},
      scope_({.kernels = &spies_, .debug_check = true}) {
  for (const Kernel& one : kernels.kernels)
    spies_.kernels.push_back({one.operator_type, run_and_note});
  notes().kernels = &kernels;
  notes().taken.clear();
}

std::vector<std::string> KernelCoverage::idle_after_examples(Random& random) const {
  std::vector<std::string> idle;
  for (int round = 0; round == 0 || (round < 200 && !idle.empty()); ++round) {
    for (const OperatorExamples& examples : catalogue())
      run_both_ways(examples.draw(Draw(random)), random);
    wait_all();
    idle.clear();
    for (const Kernel& one : spies_.kernels) {
      if (!notes().taken.contains(*one.operator_type)) idle.emplace_back(one.operator_type->name());
    }
  }
  return idle;
}

}  // namespace oprt::test
