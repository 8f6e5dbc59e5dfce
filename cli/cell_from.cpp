// SPDX-License-Identifier: Apache-2.0
#include "cli/cell_from.h"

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
                              std::strerror(file.is_open() ? EISDIR : errno)});
  }
  std::string bytes;
  while (bytes.size() <= matrix::limits::settings_bytes && read_some(file.get(), bytes)) {
  }
  return bytes;
}

}  // namespace

ci::RunOrder order_with_cell_from(const Options& options, const Locations& locations,
                                  const matrix::Project& project) {
  ci::RunOrder order = options.order;
  if (!options.cell_from) return order;
  const std::string& name = *options.cell_from;
  const matrix::Settings settings = matrix::read_settings(read_settings_file(name, locations.start),
                                                          name == "-" ? "standard input" : name);
  const matrix::Mapping mapping = matrix::map_settings(project, settings, order.request);
  print_to_stderr(reports::mapping_text(settings, mapping, style_for(STDERR_FILENO, options)));

  order.request.cells = {mapping.cell.id()};
  order.notes = reports::mapping_notes(settings, mapping);
  for (const auto& setting : mapping.unmapped) order.unmapped.push_back(setting.name);
  return order;
}

}  // namespace assay::cli
