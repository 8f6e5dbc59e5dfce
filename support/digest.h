// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "support/files.h"
#include "support/text.h"

namespace assay {

/// SHA-256, in hexadecimal, of a list of strings. Where one ends and the next begins counts.
std::string digest_of(const Strings& parts);

/// The first eight digits of `digest_of`: an id for people to read and type.
std::string short_id(const Strings& parts);

/// A number below 2^31 that depends only on `parts`, on every machine.
std::uint32_t number_from(const Strings& parts);

/// The id that git gives a file with this content.
std::string blob_id(std::string_view content);

/// As `blob_id`, without holding the file in memory. Nothing if it cannot be read.
std::optional<std::string> blob_id_of_file(const fs::path& path);

}  // namespace assay
