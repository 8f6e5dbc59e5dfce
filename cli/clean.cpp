// SPDX-License-Identifier: Apache-2.0
#include "cli/console.h"
#include "cli/locations.h"

namespace assay::cli {

int clean_command(const Options& options) {
  const Interrupts interrupts;
  const ci::StateDir state = locate(options).state;
  std::uintmax_t freed = 0;
  if (fs::exists(state.lock())) {
    reports::Progress progress = make_progress(options);
    const Fd lock = ci::lock_state(state, progress, interrupts.token());
    if (!lock.is_open()) return exit_interrupted;
    freed = state.clean(options.all);
  }
  print(options.json ? "{\"freed_bytes\": " + std::to_string(freed) + "}\n"
                     : "Freed " + format_size(freed) + " in " + state.root.string() + "\n");
  return exit_ok;
}

}  // namespace assay::cli
