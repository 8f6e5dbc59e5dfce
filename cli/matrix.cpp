// SPDX-License-Identifier: Apache-2.0
#include "cli/console.h"
#include "cli/locations.h"
#include "reports/json.h"

namespace assay::cli {

int matrix_command(const Options& options) {
  const auto cells =
      matrix::list_cells(read_project(locate(options), options).project, options.order.request);
  std::string text;
  for (const auto& cell : cells) text += cell.id() + "\n";
  print(options.json ? reports::cells_json(cells) : text);
  return exit_ok;
}

}  // namespace assay::cli
