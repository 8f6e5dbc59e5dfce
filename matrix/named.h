// SPDX-License-Identifier: Apache-2.0
#pragma once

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

}  // namespace assay::matrix
