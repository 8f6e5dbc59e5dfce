// SPDX-License-Identifier: Apache-2.0
#include <algorithm>
#include <array>
#include <ranges>
#include <set>

#include "core/tensor_data.h"
#include "onnx/encoding.h"
#include "onnx/errors.h"
#include "onnx/evaluate.h"
#include "onnx/files.h"
#include "onnx/validate.h"
#include "oprt/onnx.h"
#include "oprt/ops/shape.h"

namespace oprt {
namespace {

using Arrays = std::set<const TensorData*>;

void add_stored_arrays(const onnx::GraphDescription& graph, Arrays& arrays) {
  for (const auto& [name, tensor] : graph.initializers) arrays.insert(TensorData::of(tensor).get());
  for (const onnx::NodeDescription& node : graph.nodes) {
    for (const auto& [name, attribute] : node.attributes) {
      if (const auto* tensor = std::get_if<Tensor>(&attribute))
        arrays.insert(TensorData::of(*tensor).get());
      if (const auto* nested = std::get_if<onnx::Subgraph>(&attribute))
        add_stored_arrays(**nested, arrays);
    }
  }
}

/// The first of an operator's inputs from which on they are settings or statistics.
std::size_t first_setting(std::string_view type) {
  constexpr auto after_the_data = std::to_array<std::string_view>(
      {"Clip", "DequantizeLinear", "Dropout", "OneHot", "Pad", "Pow", "QLinearConv",
       "QLinearMatMul", "QuantizeLinear", "Resize", "Upsample"});
  if (type == "NonMaxSuppression" || type == "Range") return 0;
  if (type == "BatchNormalization") return 3;
  return std::ranges::count(after_the_data, type) > 0 ? 1 : SIZE_MAX;
}

void add_settings(const onnx::GraphDescription& graph, std::set<std::string>& names) {
  constexpr auto handing_on =
      std::to_array<std::string_view>({"Cast", "Concat", "Identity", "Reshape", "Unsqueeze"});
  for (const onnx::NodeDescription& node : std::views::reverse(graph.nodes)) {
    for (const auto& [name, attribute] : node.attributes) {
      if (const auto* nested = std::get_if<onnx::Subgraph>(&attribute))
        add_settings(**nested, names);
    }
    const bool gives_a_setting = std::ranges::count(handing_on, node.type) > 0 &&
                                 !node.outputs.empty() && names.contains(node.outputs.front());
    for (std::size_t i = gives_a_setting ? 0 : first_setting(node.type); i < node.inputs.size();
         ++i) {
      names.insert(node.inputs[i]);
    }
  }
}

bool fits(const Tensor& tensor, const OnnxValue& declared) {
  const auto allows = [](std::int64_t wanted, std::int64_t length) {
    return wanted == OnnxValue::any_length || wanted == length;
  };
  return tensor.dtype() == declared.dtype &&
         (!declared.lengths || std::ranges::equal(*declared.lengths, tensor.shape(), allows));
}

void check_inputs(const std::vector<Tensor>& inputs, const std::vector<OnnxValue>& declared) {
  if (inputs.size() != declared.size()) {
    throw Error(concat("takes ", declared.size(), " inputs, not ", inputs.size()));
  }
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const Tensor& input = inputs[i];
    if (input.defined() && fits(input, declared[i])) continue;
    throw Error(concat("input ", to_string(declared[i]), " was given ",
                       input.defined() ? concat(input.dtype(), " ", input.shape()) : "no tensor"));
  }
}

}  // namespace

std::string to_string(const OnnxValue& value) {
  const std::string head = concat(onnx::quote(value.name), " ", value.dtype);
  if (!value.lengths) return concat(head, " of any shape");
  std::string lengths;
  for (const std::int64_t length : *value.lengths) {
    lengths += concat(lengths.empty() ? "" : ", ",
                      length == OnnxValue::any_length ? "?" : to_text(length));
  }
  return concat(head, " (", lengths, ")");
}

struct OnnxModel::State {
  State(std::string_view bytes, std::string source, const std::filesystem::path& folder)
      : name(std::move(source)), description(onnx::decode_model(bytes, folder)) {
    onnx::validate(description);
    add_stored_arrays(description.graph, stored);
  }

  std::string name;
  onnx::ModelDescription description;
  Arrays stored;
};

OnnxModel::OnnxModel(std::shared_ptr<const State> state) : state_(std::move(state)) {}

OnnxModel OnnxModel::load(const std::filesystem::path& file) {
  return onnx::at_place(file.string(), [&] {
    const std::string bytes = onnx::read_encoded(file);
    const std::filesystem::path folder = std::filesystem::absolute(file).parent_path();
    return OnnxModel(std::make_shared<const State>(bytes, file.string(), folder));
  });
}

OnnxModel OnnxModel::from_bytes(std::span<const std::byte> bytes, std::string name) {
  return onnx::at_place(name, [&] {
    const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    return OnnxModel(std::make_shared<const State>(text, name, std::filesystem::path()));
  });
}

const std::vector<OnnxValue>& OnnxModel::inputs() const {
  return state_->description.graph.inputs;
}

const std::vector<OnnxValue>& OnnxModel::outputs() const {
  return state_->description.graph.outputs;
}

Parameters OnnxModel::parameters() const {
  Parameters parameters = state_->description.graph.initializers;
  std::erase_if(parameters, [](const auto& entry) { return !is_floating(entry.second.dtype()); });
  return parameters;
}

Parameters OnnxModel::trainable() const {
  std::set<std::string> settings;
  add_settings(state_->description.graph, settings);
  Parameters weights = parameters();
  for (const std::string& name : settings) weights.erase(name);
  return weights;
}

std::vector<Tensor> OnnxModel::run(const std::vector<Tensor>& inputs) const {
  return onnx::at_place(state_->name, [&] {
    check_inputs(inputs, this->inputs());
    std::vector<Tensor> outputs = onnx::evaluate(state_->description, inputs);
    // As with an operator, writing to an output must change nothing else.
    Arrays taken;
    for (const Tensor& input : inputs) taken.insert(TensorData::of(input).get());
    for (Tensor& output : outputs) {
      const TensorData* const array = TensorData::of(output).get();
      if (state_->stored.contains(array) || !taken.insert(array).second) {
        output = reshape_like(output, output);
      }
    }
    return outputs;
  });
}

Tensor OnnxModel::operator()(const Tensor& input) const {
  if (outputs().size() != 1) {
    throw Error(concat(state_->name, ": has ", outputs().size(), " outputs, so call run()"));
  }
  return run({input}).front();
}

}  // namespace oprt
