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
             .write = [](const ci::Run& run, const Write& write) { write(run_details(run, {})); }},
      Format{.name = "json", .file = "report.json", .write = write_run_json},
      Format{.name = "junit", .file = "junit.xml", .write = write_junit_xml},
      Format{.name = "vote",
             .file = "vote.txt",
             .write = [](const ci::Run& run, const Write& write) { write(vote_mail(run)); }},
  };
  return formats;
}

}  // namespace assay::reports
