// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/text.h"

// For lists of axes, values, builds, suites and plans.
namespace assay::matrix {

/// The item with that name, or null.
template <typename Named>
const Named* find_named(const std::vector<Named>& items, std::string_view name) {
  for (const Named& item : items) {
    if (item.name == name) return &item;
  }
  return nullptr;
}

template <typename Named>
Strings names_of(const std::vector<Named>& items) {
  Strings names;
  names.reserve(items.size());
  for (const Named& item : items) names.push_back(item.name);
  return names;
}

/// The hint for a `name` that none of `items` has. `plural` says what they are.
template <typename Named>
std::string suggest(std::string_view name, const std::vector<Named>& items,
                    std::string_view plural) {
  if (items.empty()) return "the project file has no " + std::string(plural);
  return did_you_mean(name, names_of(items));
}

}  // namespace assay::matrix
