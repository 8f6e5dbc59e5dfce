// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "support/sqlite.h"
#include "tests/sandbox.h"

namespace assay::test {

/// The slow tier tries every fault. The others try an even sample of about `most`.
inline int step_for(int faults, int most) {
  return current_environment().contains("ASSAY_TESTS_EVERY_FAULT") ? 1 : (faults / most) + 1;
}

/// "ok", also where there is no database yet.
inline std::string integrity_of(const fs::path& state) {
  if (!fs::exists(state / "runs.db")) return "ok";
  return Database(state / "runs.db").value("PRAGMA integrity_check").value_or("no answer");
}

}  // namespace assay::test
