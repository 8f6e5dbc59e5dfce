// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <compare>
#include <string>
#include <vector>

#include "ci/runner/suites/suite_kind.h"

namespace assay::ci {

/// How ctest would start a test and judge it.
struct CtestRecipe {
  Strings argv;  ///< Empty if the program was not there when the tests were listed.
  std::string folder;
  Strings environment;    ///< NAME=VALUE.
  Strings modifications;  ///< NAME=OPERATION:VALUE.
  Strings required_files;
  Duration timeout{};  ///< Zero if it has none.
  Duration timeout_after_match{};
  Strings timeout_patterns;
  Strings pass_patterns;
  Strings fail_patterns;
  Strings skip_patterns;
  int skip_code = -1;
  bool will_fail = false;

  auto operator<=>(const CtestRecipe&) const = default;
};

struct CtestTest {
  std::string name;
  CtestRecipe recipe;
  Entry entry;  ///< Without its tests, runner, set-ups and cleanups.
  Strings fixtures_required;
  Strings fixtures_set_up;
  Strings fixtures_cleaned;
};

/// Asks ctest, which is `launch`'s command, for the tests of the build tree. `arguments` may narrow
/// them. Gives how that process went.
Observation describe_ctests(const Launch& launch, Strings arguments,
                            const std::function<void(CtestTest)>& on_test);

}  // namespace assay::ci
