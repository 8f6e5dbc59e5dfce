// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "reports/html/page.h"

// The parts of the page, each in a file of its name. One with nothing to say is empty.
namespace assay::reports::html {

/// The verdict and its reason, the totals, the vote, and what was not checked.
Html verdict_section(const Page& page);
Html candidate_section(const Page& page);
Html grid_section(const Page& page);
Html groups_section(const Page& page);
Html benchmarks_section(const Page& page);
Html history_section(const Page& page);
Html time_section(const Page& page);
Html about_section(const Page& page);

/// A failure's error, seeds, commands and output. `in_full` adds its stacks.
Html failure_body(const ci::Failure& failure, const Page& page, bool in_full);

/// Every thread's frames, with the source lines that are known.
Html stacks(const ci::Failure& failure, const ci::Excerpts& excerpts);

/// A mark for each recent run of the failure's test. Empty with only one run.
Html recent_runs(const ci::Failure& failure, const ci::Tracks& tracks);

}  // namespace assay::reports::html
