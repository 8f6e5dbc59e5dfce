// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/steps.h"

#include <map>
#include <set>

namespace assay::ci {

StepOrder::StepOrder(const std::vector<Step>& steps) : steps_(&steps), nodes_(steps.size()) {
  std::map<std::string_view, std::size_t> positions;
  for (std::size_t i = 0; i < steps.size(); ++i) positions.emplace(steps[i].tests.at(0), i);
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const Entry& entry = *steps[i].entry;
    std::set<std::string_view> earlier(entry.after.begin(), entry.after.end());
    earlier.insert(entry.set_ups.begin(), entry.set_ups.end());
    for (const auto name : earlier) {
      const auto found = positions.find(name);
      if (found == positions.end()) continue;
      nodes_[found->second].followers.push_back(i);
      ++nodes_[i].waits;
      nodes_[found->second].name = name;
      if (!contains(entry.set_ups, name)) nodes_[i].leaders.push_back(found->second);
    }
  }
}

std::vector<std::size_t> StepOrder::first() const {
  std::vector<std::size_t> ready;
  for (std::size_t i = 0; i < nodes_.size(); ++i) {
    if (nodes_[i].waits == 0) ready.push_back(i);
  }
  return ready;
}

std::vector<std::size_t> StepOrder::stuck() const {
  StepOrder rehearsal = *this;
  for (auto ready = first(); !ready.empty();) {
    const auto freed = rehearsal.finish(ready.back(), false);
    ready.pop_back();
    ready.insert(ready.end(), freed.begin(), freed.end());
  }
  std::vector<std::size_t> waiting;
  for (std::size_t i = 0; i < nodes_.size(); ++i) {
    if (rehearsal.nodes_[i].waits > 0) waiting.push_back(i);
  }
  return waiting;
}

Strings StepOrder::predecessors(std::size_t step) const {
  std::set<std::size_t> seen;
  Strings names;
  for (auto open = nodes_[step].leaders; !open.empty();) {
    const Node& node = nodes_[open.back()];
    const bool is_new = seen.insert(open.back()).second;
    open.pop_back();
    if (!is_new) continue;
    names.push_back(node.name);
    open.insert(open.end(), node.leaders.begin(), node.leaders.end());
  }
  return {names.rbegin(), names.rend()};
}

std::vector<std::size_t> StepOrder::finish(std::size_t step, bool failed) {
  const std::string& name = nodes_[step].name;
  std::vector<std::size_t> ready;
  for (const std::size_t follower : nodes_[step].followers) {
    if (failed && contains((*steps_)[follower].entry->set_ups, name)) {
      nodes_[follower].failed_set_up = name;
    }
    if (--nodes_[follower].waits == 0) ready.push_back(follower);
  }
  return ready;
}

}  // namespace assay::ci
