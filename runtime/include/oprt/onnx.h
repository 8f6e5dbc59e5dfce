// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "oprt/error.h"
#include "oprt/tensor.h"

namespace oprt {

/// The model may be right, but uses what oprt lacks. The message names the operator, type or
/// attribute.
class Unsupported : public Error {
 public:
  using Error::Error;
};

/// An input or an output, as the model declares it.
struct OnnxValue {
  static constexpr std::int64_t any_length = -1;  ///< Such as that of a batch.

  std::string name;
  DType dtype = DType::float32;
  std::optional<std::vector<std::int64_t>> lengths{};  ///< Nothing if even the rank is open.
};

/// Such as "'image' float32 (?, 3, 224, 224)".
std::string to_string(const OnnxValue& value);

/// A model in the ONNX format. Copies share it, and any thread may run it.
///
///     const OnnxModel model = OnnxModel::load("resnet.onnx");
///     const Tensor logits = model(images);
class OnnxModel {
 public:
  /// Throws Unsupported, or Error if the file is wrong or oprt was built without `USE_ONNX`.
  /// Weights kept in other files are read only from the model's folder and below it.
  static OnnxModel load(const std::filesystem::path& file);

  /// The same for a model that holds all its weights. Errors call it `name`.
  static OnnxModel from_bytes(std::span<const std::byte> bytes, std::string name = "ONNX model");

  const std::vector<OnnxValue>& inputs() const;  ///< Without those that have a stored value.
  const std::vector<OnnxValue>& outputs() const;

  /// The floating initializers themselves.
  Parameters parameters() const;

  /// Those to watch on a Tape and give to an optimizer: without settings and statistics, such as
  /// Resize's scales and batch norm's mean.
  Parameters trainable() const;

  /// Calls oprt's operators node by node, so a Tape records them and a Graph traces them. It waits
  /// only for values that decide a shape or a branch. Dropout and batch norm follow the file, not
  /// is_training().
  ///
  /// Throws Error or Unsupported, naming the file and the node. A wrong value, such as an index
  /// out of range, is an Error at the read, which names only the operator.
  std::vector<Tensor> run(const std::vector<Tensor>& inputs) const;

  /// For a model with one input and one output.
  Tensor operator()(const Tensor& input) const;

 private:
  struct State;
  explicit OnnxModel(std::shared_ptr<const State> state);

  std::shared_ptr<const State> state_;
};

}  // namespace oprt
