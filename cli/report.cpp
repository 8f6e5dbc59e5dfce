// SPDX-License-Identifier: Apache-2.0
#include "cli/console.h"
#include "cli/locations.h"
#include "reports/formats.h"
#include "reports/json.h"

namespace assay::cli {
namespace {

const reports::Format& find_format(const std::string& name) {
  Strings names;
  for (const auto& format : reports::all_formats()) {
    if (format.name == to_lower(name)) return format;
    names.emplace_back(format.name);
  }
  throw UserError({.cause = "unknown format '" + name + "'", .hint = did_you_mean(name, names)});
}

}  // namespace

int report_command(const Options& options) {
  const std::string usual = options.json ? "json" : "summary";
  const reports::Format& format = find_format(options.format.empty() ? usual : options.format);
  const Locations locations = locate(options);
  std::string text;
  format.write(read_stored(locations, options.id).run,
               [&](std::string_view piece) { text += piece; });
  const bool to_file = !options.output.empty() && options.output != "-";
  if (to_file) write_file(locations.start / options.output, text);
  if (options.json && format.name != "json") {
    print(reports::wrapped_json(std::string(format.name), text));
  } else if (options.json || !to_file) {
    print(text);
  }
  return exit_ok;
}

}  // namespace assay::cli
