// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <initializer_list>
#include <string>

#include "core/text.h"
#include "oprt/error.h"

namespace oprt::ops {

/// For messages. `names` are in the order of the enumerators; any other value gives its number.
template <class Enum>
std::string enum_name(Enum value, std::initializer_list<const char*> names) {
  const auto position = static_cast<std::size_t>(value);
  return position < names.size() ? names.begin()[position]
                                 : std::to_string(static_cast<int>(value));
}

/// Throws Error unless `value` is an enumerator from the first to `last`.
template <class Enum>
void require_enumerator(std::string_view name, Enum value, Enum last) {
  if (static_cast<std::size_t>(value) <= static_cast<std::size_t>(last)) return;
  throw Error(concat("there is no ", name, " number ", static_cast<int>(value)));
}

}  // namespace oprt::ops
