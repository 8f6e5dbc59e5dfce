// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>

namespace oprt {

/// Typed reading of environment variables.
///
/// Each reader takes a variable's name and then its aliases. The first that is set wins, and an
/// empty value counts as unset. A bad value under any of the names is an Error that quotes it.
class Environment {
 public:
  using Names = std::initializer_list<const char*>;
  using Lookup = std::function<const char*(const char*)>;

  Environment();  ///< Of this process.
  explicit Environment(Lookup lookup);

  /// 1, on, true or yes, or their opposites, in any case.
  std::optional<bool> flag(Names names) const;
  std::optional<std::uint64_t> number(Names names, std::uint64_t low, std::uint64_t high) const;
  /// The position of the value in `choices`.
  std::optional<std::size_t> choice(Names names, std::span<const std::string_view> choices) const;

 private:
  using Parser = std::function<std::optional<std::uint64_t>(std::string_view)>;

  std::optional<std::uint64_t> read(Names names, std::string_view expected,
                                    const Parser& parse) const;

  Lookup lookup_;
};

}  // namespace oprt
