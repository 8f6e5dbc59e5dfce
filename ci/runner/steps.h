// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "ci/runner/suites/suite_kind.h"

namespace assay::ci {

/// Tests of one entry that are given to one process.
struct Step {
  const Entry* entry = nullptr;
  Strings tests;
  Duration expected{};
  /// It only serves other tests: its result belongs to another shard, or is stored already.
  bool is_silent = false;
  bool is_awaited = false;  ///< Others run after it, and may need what it leaves running.
  Strings after;            ///< Filled in when it starts: `StepOrder::predecessors`.
  /// For a program whose tests show only when it runs: to emit once it has.
  std::optional<TestsListed> listed;
};

/// Which steps must wait for which. For one thread at a time.
class StepOrder {
 public:
  /// `steps` must outlive it.
  explicit StepOrder(const std::vector<Step>& steps);

  /// The steps that wait for nothing.
  std::vector<std::size_t> first() const;

  /// The steps that can never start, since their dependencies form a circle.
  std::vector<std::size_t> stuck() const;

  /// Gives the steps that waited for nothing else.
  std::vector<std::size_t> finish(std::size_t step, bool failed);

  bool is_awaited(std::size_t step) const { return !nodes_[step].followers.empty(); }

  /// The tests that it waits for, directly or not, but for fixtures, which come along anyway.
  Strings predecessors(std::size_t step) const;

  /// The set-up whose failure keeps the step from running. Empty if there is none.
  const std::string& failed_set_up(std::size_t step) const { return nodes_[step].failed_set_up; }

 private:
  struct Node {
    int waits = 0;
    std::vector<std::size_t> followers;
    std::vector<std::size_t> leaders;  ///< But for its set-ups.
    std::string name;                  ///< If it has followers.
    std::string failed_set_up;
  };

  const std::vector<Step>* steps_;
  std::vector<Node> nodes_;
};

}  // namespace assay::ci
