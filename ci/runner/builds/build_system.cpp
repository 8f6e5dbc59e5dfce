// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/builds/build_system.h"

#include <stdexcept>

namespace assay::ci {

const BuildSystem& find_build_system(std::string_view id) {
  for (const BuildSystem* system : {&cmake_system()}) {
    if (system->id() == id) return *system;
  }
  throw std::logic_error("no build system is called " + std::string(id));
}

}  // namespace assay::ci
