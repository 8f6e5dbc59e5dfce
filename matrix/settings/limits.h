// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "matrix/limits.h"

// What pasted settings may ask for. docs/cell-from.md states each of these.
namespace assay::matrix::limits {

constexpr std::size_t settings_bytes = 512 * kib;
constexpr std::size_t settings_nesting = 100;            ///< Of conditionals, and of references.
constexpr std::size_t expansion_bytes = 32 * kib * kib;  ///< Read, compared and written, in all.
constexpr std::size_t combinations = 4096;               ///< Of the axes that one template uses.

}  // namespace assay::matrix::limits
