// SPDX-License-Identifier: Apache-2.0
#include "cli/cell_choice.h"

#include <fcntl.h>

#include <cerrno>
#include <cstring>

#include "cli/console.h"
#include "matrix/settings/limits.h"
#include "reports/cell_from.h"

namespace assay::cli {
namespace {

/// Stops just past the limit, since a pipe or a device may have no end.
std::string read_settings_file(const std::string& name, const fs::path& start) {
  const fs::path path = start / name;
  const Fd file(name == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file.is_open() || (name != "-" && fs::is_directory(path))) {
    throw UserError({.place = {.file = name},
                     .cause = std::string("cannot read the settings: ") +
                              std::strerror(file.is_open() ? EISDIR : errno),
                     .hint = "name a file such as config.mk, or - for standard input"});
  }
  std::string bytes;
  while (bytes.size() <= matrix::limits::settings_bytes && read_some(file.get(), bytes)) {
  }
  return bytes;
}

}  // namespace

void add_selection_flags(CommandLine& command, matrix::Request& request) {
  command.text("--plan", "NAME", request.plan, "A plan of the project file");
  command.list("--cell", "AXIS=VALUE", request.cells,
               "Only cells with these values, or the cell with this id");
}

Flag add_cell_from_flag(CommandLine& command, CellChoice& choice) {
  return command.call(
      "--cell-from", "FILE", [&choice](const std::string& name) { choice.cell_from = name; },
      "Only the cell of these build settings, such as a config.mk; - is stdin");
}

void choose_cells(const CellChoice& choice, const Options& options, const Locations& locations,
                  const matrix::Project& project, ci::RunOrder& order) {
  order.request = choice.request;
  if (!choice.cell_from) return;
  const std::string& name = *choice.cell_from;
  const matrix::Settings settings = matrix::read_settings(read_settings_file(name, locations.start),
                                                          name == "-" ? "standard input" : name);
  const matrix::Mapping mapping = matrix::map_settings(project, settings, order.request);
  print_to_stderr(reports::mapping_text(settings, mapping, style_for(STDERR_FILENO, options)));

  order.request.cells = {mapping.cell.id()};
  order.notes = reports::mapping_notes(settings, mapping);
  for (const auto& setting : mapping.unmapped) order.unmapped.push_back(setting.name);
}

}  // namespace assay::cli
