// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>

// Errors here give the cause alone: the caller knows what the file is for.

namespace oprt::onnx {

/// The whole of a regular file that is small enough to decode.
std::string read_encoded(const std::filesystem::path& file);

/// Errors name the file.
void write_encoded(const std::filesystem::path& file, std::string_view bytes);

/// The `size` bytes that a tensor's `external_data` entries point to. Throws Error unless they lie
/// in a regular file within `folder`, links followed.
std::string read_external(const std::filesystem::path& folder,
                          const std::map<std::string, std::string>& entries, std::uint64_t size);

}  // namespace oprt::onnx
