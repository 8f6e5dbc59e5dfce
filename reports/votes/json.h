// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <optional>
#include <string>

#include "release/votes/coverage.h"
#include "release/votes/tally.h"
#include "reports/votes/mail_template.h"

// The documents of `assay vote --json`. docs/json.md lists their keys.
namespace assay::reports {

std::string tally_json(const release::Tally& tally, const release::Coverage& coverage,
                       const std::optional<Mail>& result);

std::string mail_json(const Mail& mail, const MailValues& values, const Strings& warnings);

}  // namespace assay::reports
