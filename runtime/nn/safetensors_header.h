// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "oprt/nn/safetensors.h"

// The JSON at the start of a safetensors file. Errors leave naming the file to the caller.

namespace oprt::nn {

inline constexpr std::uint64_t largest_header = 16U << 20U;

struct StoredTensor {
  std::string name;
  Shape shape;
  DType dtype = DType::float32;
  bool is_bfloat16 = false;  ///< Stored as the upper halves of its float32 values.
  std::uint64_t begin = 0;   ///< In bytes after the header.
  std::uint64_t end = 0;
};

struct SafetensorsHeader {
  std::vector<StoredTensor> tensors;  ///< In the order of their bytes, which leave no gap.
  Metadata metadata;
};

/// Throws Error unless the tensors fill exactly the `data_bytes` after the header.
SafetensorsHeader parse_header(std::string_view text, std::uint64_t data_bytes);

/// Padded to a multiple of 8 bytes.
std::string format_header(const SafetensorsHeader& header);

/// A name from a file, in quotes, and fit for a message of one line.
std::string in_quotes(std::string_view name);

}  // namespace oprt::nn
