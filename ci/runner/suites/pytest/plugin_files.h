// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <map>
#include <string_view>

namespace assay::ci {

/// The files of the package assay_pytest, by relative path.
std::map<std::string_view, std::string_view> pytest_plugin_files();

}  // namespace assay::ci
