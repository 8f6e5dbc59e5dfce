// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <map>
#include <string>

#include "core/environment.h"

namespace oprt::test {

/// An Environment with these variables and no others.
inline Environment environment_of(const std::map<std::string, std::string>& variables) {
  return Environment([variables](const char* name) {
    const auto found = variables.find(name);
    return found == variables.end() ? nullptr : found->second.c_str();
  });
}

}  // namespace oprt::test
