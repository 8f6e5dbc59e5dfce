// SPDX-License-Identifier: Apache-2.0
#include "onnx/node.h"

namespace oprt::onnx {

bool Node::wants_output(std::size_t i) const {
  return i < output_count() && !description_.outputs[i].empty();
}

Tensor Node::input(std::size_t i) const {
  if (!has_input(i)) throw Error(concat("input ", i + 1, " is missing"));
  return inputs_[i];
}

Tensors Node::all_inputs() const {
  Tensors all{input(0)};
  for (std::size_t i = 1; i < inputs_.size(); ++i) all.push_back(input(i));
  return all;
}

Tensor Node::floating_input(std::size_t i) const {
  Tensor x = input(i);
  if (!is_floating(x.dtype())) refuse(concat("type ", x.dtype(), " for input ", i + 1));
  return x;
}

Integers Node::input_integers(std::size_t i) const {
  const Tensor x = input(i);
  if ((x.dtype() != DType::int64 && x.dtype() != DType::int32) || x.shape().rank() > 1) {
    throw Error(
        concat("input ", i + 1, " is ", x.dtype(), " ", x.shape(), ", not a list of integers"));
  }
  return x.to_integers();
}

std::int64_t Node::input_integer(std::size_t i) const {
  const Integers values = input_integers(i);
  if (values.size() != 1)
    throw Error(concat("input ", i + 1, " has ", values.size(), " values, not 1"));
  return values.front();
}

template <class T>
T Node::attribute(std::string_view name, std::string_view kind, std::optional<T> fallback) const {
  const auto found = description_.attributes.find(name);
  if (found == description_.attributes.end()) {
    if (!fallback) throw Error(concat("attribute '", name, "' is missing"));
    return std::move(*fallback);
  }
  const T* const value = std::get_if<T>(&found->second);
  if (!value) throw Error(concat("attribute '", name, "' is not ", kind));
  return *value;
}

bool Node::flag(std::string_view name, bool fallback) const {
  return integer(name, fallback ? 1 : 0) != 0;
}

std::int64_t Node::integer(std::string_view name, std::optional<std::int64_t> fallback) const {
  return attribute(name, "an integer", fallback);
}

float Node::number(std::string_view name, std::optional<float> fallback) const {
  return attribute(name, "a float", fallback);
}

std::string Node::text(std::string_view name, std::optional<std::string> fallback) const {
  return attribute(name, "a string", std::move(fallback));
}

Tensor Node::tensor(std::string_view name) const {
  return attribute<Tensor>(name, "a tensor", std::nullopt);
}

Integers Node::integers(std::string_view name) const {
  return attribute<Integers>(name, "a list of integers", Integers());
}

std::vector<float> Node::numbers(std::string_view name) const {
  return attribute<std::vector<float>>(name, "a list of floats", std::vector<float>());
}

Names Node::texts(std::string_view name) const {
  return attribute<Names>(name, "a list of strings", Names());
}

std::optional<Integers> Node::optional_list(std::string_view name, std::size_t i) const {
  if (has_input(i)) return input_integers(i);
  if (has(name)) return integers(name);
  return std::nullopt;
}

Integers Node::list(std::string_view name, std::size_t i) const {
  std::optional<Integers> values = optional_list(name, i);
  if (!values) throw Error(concat("has neither input ", i + 1, " nor attribute '", name, "'"));
  return std::move(*values);
}

Tensors Node::evaluate(std::string_view name) const {
  const auto graph = attribute<Subgraph>(name, "a graph", std::nullopt);
  if (!graph->inputs.empty()) throw Error(concat("graph '", name, "' must have no inputs"));
  return at_place(name, [&] { return evaluate_(*graph); });
}

}  // namespace oprt::onnx
