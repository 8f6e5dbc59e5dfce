// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "oprt/tensor.h"

// MNIST's file format, which Fashion-MNIST, KMNIST and others share.

namespace oprt::tutorial {

struct LabelledImages {
  std::int64_t height = 0;
  std::int64_t width = 0;
  std::vector<std::uint8_t> pixels;
  std::vector<std::uint8_t> labels;  ///< Never empty.

  std::int64_t size() const { return std::ssize(labels); }

  /// (rows, 1, height, width), from 0 to 1.
  Tensor images_at(std::span<const std::int64_t> rows) const;
  Tensor labels_at(std::span<const std::int64_t> rows) const;
};

/// The first `most` of PART-images-idx3-ubyte and PART-labels-idx1-ubyte, with or without ".gz".
/// Sides may be from 4 to 256. Throws std::runtime_error with the file and the cause.
LabelledImages read_idx(const std::filesystem::path& folder, const std::string& part,
                        std::int64_t most);

}  // namespace oprt::tutorial
