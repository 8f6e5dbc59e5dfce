// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/steps.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <set>

namespace assay::ci {
namespace {

RC_GTEST_PROP(StepOrder, FreesEachStepOnceAndAfterAllThatItWaitsForUnlessItIsStuck, ()) {
  const auto count = *rc::gen::inRange<std::size_t>(1, 12);
  std::vector<Entry> entries(count);
  std::vector<Step> steps;
  for (auto& entry : entries) {
    for (int links = *rc::gen::inRange(0, 3); links > 0; --links) {
      (*rc::gen::arbitrary<bool>() ? entry.after : entry.set_ups)
          .push_back(
              std::to_string(*rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, count))));
    }
    steps.push_back({.entry = &entry, .tests = {std::to_string(steps.size())}});
  }
  StepOrder order(steps);
  const auto stuck = order.stuck();

  std::set<std::string> done;
  const auto can_start = [&](std::size_t step) {
    const auto is_done = [&](const std::string& name) { return done.contains(name); };
    return std::ranges::all_of(entries[step].after, is_done) &&
           std::ranges::all_of(entries[step].set_ups, is_done);
  };
  for (auto ready = order.first(); !ready.empty(); ready.erase(ready.begin())) {
    const std::size_t step = ready.front();
    RC_ASSERT(can_start(step));
    RC_ASSERT(order.failed_set_up(step).empty() == entries[step].set_ups.empty());
    RC_ASSERT(done.insert(std::to_string(step)).second);
    for (const std::size_t freed : order.finish(step, true)) ready.push_back(freed);
  }
  RC_ASSERT(done.size() + stuck.size() == count);
  RC_ASSERT(std::ranges::none_of(stuck, can_start));
}

}  // namespace
}  // namespace assay::ci
