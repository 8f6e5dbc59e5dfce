// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "oprt/backend.h"

namespace oprt::cli {

/// A wrong command line.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The words after a command's name. A command takes its options first, and then calls operands()
/// or finish(). Every member throws UsageError for what does not fit.
class Arguments {
 public:
  explicit Arguments(std::vector<std::string> words) : words_(std::move(words)) {}

  bool flag(std::string_view name);

  /// Of `--name VALUE` or `--name=VALUE`. The last one wins.
  std::optional<std::string> value(std::string_view name);

  /// A value that is finite and not negative.
  double number(std::string_view name, double fallback);

  /// The position of its value among `choices`.
  std::optional<std::size_t> choice(std::string_view name,
                                    const std::vector<std::string_view>& choices);

  /// Of `--backend`.
  std::optional<Backend> backend();

  /// What is left, none of which may look like an option.
  std::vector<std::string> operands();

  /// Nothing may be left.
  void finish() const;

 private:
  std::vector<std::string> words_;
};

}  // namespace oprt::cli
