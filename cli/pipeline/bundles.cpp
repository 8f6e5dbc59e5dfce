// SPDX-License-Identifier: Apache-2.0
#include "cli/pipeline/bundles.h"

#include "ci/pipeline/jenkins_url.h"
#include "cli/console.h"
#include "support/encoding.h"
#include "support/input.h"

namespace assay::cli {

void add_export_flags(CommandLine& command, ci::ExportChoice& choice) {
  command.flag("--diff", choice.diff, "Put uncommitted changes and untracked files in the bundle");
  command.flag("--locals", choice.locals, "Put the variables of failing frames in the bundle");
}

void check_bundle_name(const std::string& name, const Locations& locations) {
  const fs::path path = locations.start / name;
  if (fs::is_directory(path))
    throw UserError({.place = {.file = name}, .cause = "it is a folder", .hint = "name a file"});
  if (fs::is_regular_file(path) && !fs::is_empty(path) && !ci::is_bundle_file(path)) {
    throw UserError({.place = {.file = name},
                     .cause = "the file exists, and is no bundle",
                     .hint = "name another, or remove it"});
  }
}

void save_bundle(const ci::Bundle& bundle, const std::string& name, const Locations& locations) {
  if (name == "-") {
    ci::write_bundle(bundle, print);
    return;
  }
  check_bundle_name(name, locations);
  write_file(locations.start / name, [&](const Write& write) { ci::write_bundle(bundle, write); });
}

std::string fetch(const std::string& name, const Locations& locations, const SizeLimit& limit) {
  return read_source(name, locations.start, ci::settings_for(name, current_environment()), limit);
}

std::string name_of_input(const std::string& input) {
  if (input == "-") return "standard input";
  return printable(is_url(input) ? without_credentials(input.substr(0, input.find('?'))) : input);
}

}  // namespace assay::cli
