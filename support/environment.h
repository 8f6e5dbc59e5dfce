// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace assay {

using Environment = std::map<std::string, std::string, std::less<>>;

/// This process's variables. Only `cli` and tests call it; libraries take an Environment.
Environment current_environment();

/// The variable's value, or an empty string.
std::string value_of(const Environment& environment, std::string_view name);

/// `base` with every variable of `changes` set.
Environment merged(Environment base, const Environment& changes);

}  // namespace assay
