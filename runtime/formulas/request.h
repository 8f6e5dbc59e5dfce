// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <array>
#include <istream>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "oprt/tensor.h"

namespace oprt::formulas {

/// One call of an operator, as check.py writes it.
class Request {
 public:
  /// Nothing at the end of the file.
  static std::optional<Request> read(std::istream& in);

  std::string name;
  std::vector<Tensor> inputs;
  std::vector<Tensor> watched;  ///< Those inputs whose gradients are wanted.
  std::vector<Tensor> output_gradients;

  /// Not defined if there are fewer.
  Tensor operator[](std::size_t input) const;

  /// Sets each field to the option whose key is before it. One that the request lacks keeps its
  /// default, so the defaults are compared too. Enumerators go by their numbers.
  template <class Field, class... More>
  void get(const std::string& key, Field& field, More&&... more) const {
    if (const auto found = options_.find(key); found != options_.end()) set(field, found->second);
    if constexpr (sizeof...(more) > 0) get(more...);
  }

  template <class T>
  T value(const std::string& key, T fallback = {}) const {
    get(key, fallback);
    return fallback;
  }

 private:
  using Values = std::vector<double>;

  template <class T>
  static void set(T& field, const Values& values) {
    field = static_cast<T>(values.at(0));
  }
  template <class T>
  static void set(std::vector<T>& field, const Values& values) {
    field.assign(values.begin(), values.end());
  }
  template <std::size_t count>
  static void set(std::array<float, count>& field, const Values& values) {
    for (std::size_t i = 0; i < count; ++i) field[i] = static_cast<float>(values.at(i));
  }

  std::map<std::string, Values> options_;
};

/// Throws Error for a name that it does not know.
std::vector<Tensor> call_operator(const Request& request);

}  // namespace oprt::formulas
