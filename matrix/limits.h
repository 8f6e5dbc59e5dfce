// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstddef>

// What a project file may ask for. docs/assay-yaml.md states each of these.
namespace assay::matrix::limits {

constexpr std::size_t kib = 1024;

constexpr std::size_t file_bytes = 256 * kib;
constexpr std::size_t line_bytes = 16 * kib;
constexpr std::size_t nesting = 32;
constexpr std::size_t nodes = 50'000;           ///< With aliases expanded.
constexpr std::size_t text_bytes = 1024 * kib;  ///< With aliases expanded.
constexpr std::size_t name_bytes = 100;
constexpr std::size_t entries = 500;  ///< Of one map of names, or of one selector or `include`.
constexpr int retries = 100;
constexpr std::size_t axes = 200;
constexpr std::size_t axis_values = 2'000;  ///< Of all axes together.
constexpr std::size_t cells = 10'000;       ///< Of one selection.
constexpr std::size_t tuples = 2'000'000;   ///< Pairs or triples to cover.
constexpr int fewest_rounds = 10;
constexpr int most_rounds = 400;

}  // namespace assay::matrix::limits
