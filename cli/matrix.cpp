// SPDX-License-Identifier: Apache-2.0
#include "cli/cell_from.h"
#include "cli/console.h"
#include "cli/locations.h"
#include "reports/json.h"

namespace assay::cli {

int matrix_command(const Options& options) {
  const Locations locations = locate(options);
  const matrix::Project project = read_project(locations, options).project;
  const auto cells =
      matrix::list_cells(project, order_with_cell_from(options, locations, project).request);
  std::string text;
  for (const auto& cell : cells) text += cell.id() + "\n";
  print(options.json ? reports::cells_json(cells) : text);
  return exit_ok;
}

}  // namespace assay::cli
