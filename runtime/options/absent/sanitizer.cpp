// SPDX-License-Identifier: Apache-2.0
#include "options/options.h"

std::string_view oprt::sanitizers() {
  return "";
}
