// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "support/files.h"

// Reading a user's input whole, up to a limit. Each throws UserError if a file cannot be read, or
// the input is past the limit; a regular file is refused by its size.
namespace assay {

struct HttpSettings;

/// Gives the most bytes that an input may have, from its first 4 KiB. It may throw.
using SizeLimit = std::function<std::uint64_t(std::string_view head)>;

std::string read_input(const fs::path& file, std::uint64_t most_bytes);

/// The content of a URL or of a file, whose path starts at `base`; `-` is standard input.
std::string read_source(const std::string& name, const fs::path& base, const HttpSettings& settings,
                        const SizeLimit& limit);
std::string read_source(const std::string& name, const fs::path& base, const HttpSettings& settings,
                        std::uint64_t most_bytes);

}  // namespace assay
