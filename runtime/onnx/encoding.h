// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "onnx/description.h"

// ONNX's protobuf encoding. In a build without USE_ONNX, all but library_version() throw Error.

namespace oprt::onnx {

constexpr std::size_t most_encoded_bytes = 0x7FFFFFFF;  ///< Protobuf's own limit.

/// Empty in a build without USE_ONNX.
std::string library_version();

/// External data is looked for in `folder`, and refused if that is empty.
ModelDescription decode_model(std::string_view bytes, const std::filesystem::path& folder = {});
Tensor decode_tensor(std::string_view bytes);

std::string encode(const ModelDescription& model);
std::string encode(const Tensor& tensor);

}  // namespace oprt::onnx
