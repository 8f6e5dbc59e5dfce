// SPDX-License-Identifier: Apache-2.0
#include "onnx/importer.h"

#include <algorithm>

namespace oprt::onnx {
namespace {

constexpr std::array families{
    activation_importers, arithmetic_importers,    constant_importers, control_importers,
    detection_importers,  einsum_importers,        image_importers,    index_importers,
    loss_importers,       normalization_importers, product_importers,  quantized_importers,
    recurrent_importers,  reduce_importers,        shape_importers,    window_importers};

}  // namespace

bool Importer::knows(std::string_view attribute) const {
  // In opset 1 any node may have this hint about memory.
  if (attribute == "consumed_inputs") return true;
  for (std::string_view rest = attributes; !rest.empty();) {
    const std::string_view word = rest.substr(0, rest.find(' '));
    if (word == attribute) return true;
    rest.remove_prefix(std::min(word.size() + 1, rest.size()));
  }
  return false;
}

const Importer* find_importer(std::string_view type) {
  for (const auto family : families) {
    const Importers importers = family();
    const auto found = std::ranges::find(importers, type, &Importer::type);
    if (found != importers.end()) return &*found;
  }
  return nullptr;
}

}  // namespace oprt::onnx
