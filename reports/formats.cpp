// SPDX-License-Identifier: Apache-2.0
#include "reports/formats.h"

#include <array>

#include "reports/json.h"
#include "reports/junit.h"
#include "reports/terminal.h"
#include "reports/vote_mail.h"

namespace assay::reports {

std::span<const Format> all_formats() {
  static constexpr std::array formats = {
      Format{.name = "summary",
             .file = "summary.txt",
             .render = [](const ci::Run& run) { return run_details(run, {}); }},
      Format{.name = "json", .file = "report.json", .render = run_json},
      Format{.name = "junit", .file = "junit.xml", .render = junit_xml},
      Format{.name = "vote", .file = "vote.txt", .render = vote_mail},
  };
  return formats;
}

}  // namespace assay::reports
