// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <map>
#include <set>
#include <string>
#include <unordered_map>

#include "support/environment.h"
#include "support/units.h"

namespace assay::ci {

/// Tells a test, or a program, from every other in a project.
inline std::string key_of(const std::string& cell, const std::string& suite,
                          const std::string& name) {
  return cell + " " + suite + " " + name;
}

/// What earlier work tells a run. Tests and programs go by `key_of`.
struct Past {
  std::unordered_map<std::string, Duration> durations;  ///< Of the tests that took a while.

  // The rest is empty unless the run is being resumed.
  std::set<std::string> results;  ///< The tests that have one.
  Environment listings;           ///< As in TestsListed.
  std::set<std::string> failures;
  std::set<std::string> failed_suites;
  int batches = 0;
};

}  // namespace assay::ci
