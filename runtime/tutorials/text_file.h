// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace oprt::tutorial {

/// The lines of a text file, without a byte order mark, spaces at their ends, or blank lines after
/// the last. Throws std::runtime_error with the file and the cause.
std::vector<std::string> read_lines(const std::filesystem::path& file);

}  // namespace oprt::tutorial
