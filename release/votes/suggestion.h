// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>
#include <string_view>

#include "ci/record/run.h"

namespace assay::release {

enum class Vote { plus_one, minus_zero, minus_one, none };

/// "+1", "-0", "-1" or "none".
std::string_view name_of(Vote vote);

struct Suggestion {
  Vote vote = Vote::none;
  std::string reason;
};

/// The vote that a run supports, by the rule in docs/reports.md.
Suggestion suggest_vote(const ci::Run& run);

}  // namespace assay::release
