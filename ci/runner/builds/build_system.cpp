// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/builds/build_system.h"

#include <stdexcept>

#include "ci/runner/builds/private_copy.h"
#include "support/errors.h"
#include "support/removal.h"

namespace assay::ci {

GitTree BuildSession::files_below(const fs::path& dir) const {
  GitTree files;
  const std::string prefix = dir / "";
  for (const auto& [name, entry] : snapshot.files) {
    const fs::path path = snapshot.top / name;
    if (path.native().starts_with(prefix)) files[path] = entry;
  }
  files.erase(project_file);
  return files;
}

bool BuildSession::has_ccache(const Environment& variables) const {
  return !variables.contains("CCACHE_DISABLE") &&
         site.find_program("ccache", value_of(variables, "PATH"));
}

void BuildSession::start_afresh() const {
  remove_whole_tree(work.dir);
  fs::create_directories(work.dir);
  if (work.in_source) make_private_copy(snapshot, work.source, work.dir);
}

const BuildSystem& find_build_system(std::string_view id) {
  for (const BuildSystem* system :
       {&cmake_system(), &meson_system(), &make_system(), &script_system()}) {
    if (system->id() == id) return *system;
  }
  throw std::logic_error("no build system is called " + std::string(id));
}

}  // namespace assay::ci
