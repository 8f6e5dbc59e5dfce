// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>
#include <string_view>

#include "matrix/settings/functions.h"
#include "matrix/settings/variables.h"

namespace assay::matrix::make {

struct Value {
  std::string text;
  std::string unknown;  ///< What it depends on, if it cannot be known. `text` is then empty.
};

/// Expands references as GNU make does, but runs nothing and reads no file. Throws UserError, with
/// no place, past the limits; that of size is for all calls together.
class Expander {
 public:
  explicit Expander(const VariableTable& variables) : variables_(variables) {}

  Value expand(std::string_view text);
  Value value_of(const std::string& name);
  /// Counts work on that many bytes against the limit.
  void spend(std::size_t bytes);

 private:
  Value result(std::string text);
  std::string text_of(std::string_view text);
  std::string reference(std::string_view inside, std::string_view brackets);
  std::string variable(const std::string& name);
  std::string function(std::string_view name, std::string_view text, std::string_view brackets);
  std::string call(const TextFunction& function, const Strings& arguments);
  std::string give_up(std::string reason);

  const VariableTable& variables_;
  Strings open_;  ///< The variables that are being expanded.
  std::string unknown_;
  std::size_t depth_ = 0;
  std::size_t spent_ = 0;
};

}  // namespace assay::matrix::make
