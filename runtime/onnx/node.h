// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <initializer_list>
#include <optional>
#include <string_view>
#include <utility>

#include "core/function_ref.h"
#include "dispatch/operator.h"
#include "onnx/description.h"
#include "onnx/errors.h"

namespace oprt::onnx {

/// A node with its input tensors, as an importer sees it. Inputs are counted from 0. A member
/// throws Error if what it is asked for is missing and has no fallback, or is of another type.
class Node {
 public:
  using Evaluate = FunctionRef<Tensors(const GraphDescription&)>;

  Node(const NodeDescription& description, std::int64_t opset, Tensors inputs, Evaluate evaluate)
      : description_(description), opset_(opset), inputs_(std::move(inputs)), evaluate_(evaluate) {}

  std::int64_t opset() const { return opset_; }
  std::size_t output_count() const { return description_.outputs.size(); }
  bool wants_output(std::size_t i) const;

  bool has_input(std::size_t i) const { return i < inputs_.size() && inputs_[i].defined(); }
  Tensor input(std::size_t i) const;
  Tensor optional_input(std::size_t i) const { return has_input(i) ? inputs_[i] : Tensor(); }
  Tensors all_inputs() const;  ///< One at least, and none left out.
  /// For an input that ONNX allows to be of integers, but oprt does not.
  Tensor floating_input(std::size_t i) const;

  // These wait for an input's values.
  Integers input_integers(std::size_t i) const;
  std::int64_t input_integer(std::size_t i) const;

  bool has(std::string_view name) const { return description_.attributes.contains(name); }
  bool flag(std::string_view name, bool fallback = false) const;
  std::int64_t integer(std::string_view name, std::optional<std::int64_t> fallback = {}) const;
  float number(std::string_view name, std::optional<float> fallback = {}) const;
  std::string text(std::string_view name, std::optional<std::string> fallback = {}) const;
  Tensor tensor(std::string_view name) const;
  // These are empty by default.
  Integers integers(std::string_view name) const;
  std::vector<float> numbers(std::string_view name) const;
  Names texts(std::string_view name) const;

  /// A list that is an attribute in old opsets and input `i` in newer ones.
  std::optional<Integers> optional_list(std::string_view name, std::size_t i) const;
  Integers list(std::string_view name, std::size_t i) const;

  /// What a text attribute stands for; by default the first. Any other text is Unsupported.
  template <class T>
  T choice(std::string_view name,
           std::initializer_list<std::pair<std::string_view, T>> choices) const {
    const std::string given = text(name, std::string(choices.begin()->first));
    for (const auto& [word, meaning] : choices) {
      if (word == given) return meaning;
    }
    refuse(concat(name, " ", quote(given)));
  }

  /// The outputs of a graph attribute, which sees the values around this node.
  Tensors evaluate(std::string_view name) const;

 private:
  template <class T>
  T attribute(std::string_view name, std::string_view kind, std::optional<T> fallback) const;

  const NodeDescription& description_;
  std::int64_t opset_;
  Tensors inputs_;
  Evaluate evaluate_;
};

}  // namespace oprt::onnx
