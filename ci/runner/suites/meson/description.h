// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <map>

#include "ci/runner/suites/suite_kind.h"

namespace assay::ci {

/// How `meson test` would start one test, and judge it.
struct MesonRecipe {
  Strings argv;  ///< With its wrappers. Empty if it is for another machine, and there is none.
  fs::path folder;
  /// The changes to the suite's environment. No value removes the variable.
  std::map<std::string, std::optional<std::string>> environment;
  std::optional<Duration> timeout;
  std::string protocol;
  bool should_fail = false;
  int good_status = 0;
};

struct MesonTest {
  std::string name;  ///< Unique in its tree, whichever tests are chosen.
  Strings suites;
  int priority = 0;
  bool serial = false;
  MesonRecipe recipe;
};

/// Asks Meson for the tests that the launch's command, `meson [test ARGUMENTS]`, would run. They
/// come in its order. Gives the process; if that did not pass, the tests are unknown.
Observation describe_meson_tests(const Launch& launch,
                                 const std::function<void(MesonTest)>& on_test);

}  // namespace assay::ci
