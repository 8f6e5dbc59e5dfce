// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace oprt {

inline constexpr std::size_t largest_text_file = std::size_t{4} << 20U;

/// The lines of a file in UTF-8, or in UTF-16 with a byte order mark, as UTF-8. Blanks at the end
/// of a line and blank lines at the end of the file are dropped. Throws Error.
std::vector<std::string> read_lines(const std::string& path);

}  // namespace oprt
