// SPDX-License-Identifier: Apache-2.0
#include "ci/record/queries.h"
#include "cli/console.h"
#include "cli/locations.h"
#include "reports/json.h"
#include "reports/terminal.h"

namespace assay::cli {

int show_command(const Options& options) {
  const Locations locations = locate(options);
  const Stored stored = read_stored(locations, options.id);
  const ci::Run& run = stored.run;
  const reports::Style style = style_for(STDOUT_FILENO, options);
  if (options.diff) {
    print(options.json ? reports::wrapped_json("diff", run.start.source.diff)
                       : run.start.source.diff);
  } else if (const ci::Failure* failure = ci::find_failure(run, stored.failure)) {
    print(options.json ? reports::failure_json(*failure, run)
                       : reports::failure_details(*failure, run, style,
                                                  locations.state.reports(run.start.id)));
  } else if (options.json) {
    reports::write_run_json(run, print);
  } else {
    print(reports::run_details(run, style));
  }
  return exit_ok;
}

}  // namespace assay::cli
