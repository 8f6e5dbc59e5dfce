// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>

#include "onnx/node.h"

namespace oprt::onnx {

/// Says one ONNX operator, in all its opsets, with oprt's operators. A node with a further input or
/// attribute is Unsupported, so none is silently ignored.
struct Importer {
  static constexpr std::size_t any_number = SIZE_MAX;

  std::string_view type;
  /// An output that the node wants and this does not give is Unsupported.
  Tensors (*run)(const Node& node);
  std::size_t most_inputs = 1;
  std::string_view attributes{};  ///< Separated by spaces.

  bool knows(std::string_view attribute) const;
};

/// Null if there is none.
const Importer* find_importer(std::string_view type);

// Each family is a file in importers/, which ends with its table.
using Importers = std::span<const Importer>;
Importers activation_importers();
Importers arithmetic_importers();
Importers constant_importers();
Importers control_importers();
Importers detection_importers();
Importers einsum_importers();
Importers image_importers();
Importers index_importers();
Importers loss_importers();
Importers normalization_importers();
Importers product_importers();
Importers quantized_importers();
Importers recurrent_importers();
Importers reduce_importers();
Importers shape_importers();
Importers window_importers();

}  // namespace oprt::onnx
