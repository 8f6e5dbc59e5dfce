// SPDX-License-Identifier: Apache-2.0
#include "ops/products.h"

namespace oprt::ops {
namespace {

/// As many sums as fit the vector registers of any CPU.
constexpr Index lanes = 16;

void add_products(const double* left, const double* right, Index terms, double* sums) {
  std::array<double, lanes> kept{};
  std::copy_n(sums, lanes, kept.begin());
  for (Index k = 0; k < terms; ++k) {
#pragma GCC unroll 16
    for (Index j = 0; j < lanes; ++j) kept[j] += left[k] * right[k * ProductTile::width + j];
  }
  std::copy_n(kept.begin(), lanes, sums);
}

void drop_signs(std::vector<double>& values, Index count) {
  for (Index i = 0; i < count; ++i) values[i] = std::fabs(values[i]);
}

}  // namespace

ProductTile::ProductTile(bool with_magnitudes)
    : with_magnitudes_(with_magnitudes),
      left_(height * depth),
      right_(depth * width),
      values_(height * width),
      magnitudes_(height * width) {}

void ProductTile::clear(Index rows) {
  std::fill_n(values_.begin(), rows * width, 0);
  if (with_magnitudes_) std::fill_n(magnitudes_.begin(), rows * width, 0);
}

void ProductTile::accumulate(Index rows, Index columns, Index terms) {
  const auto add_to = [&](std::vector<double>& sums) {
    for (Index i = 0; i < rows; ++i) {
      for (Index j = 0; j < columns; j += lanes) {
        add_products(&left_[i * depth], &right_[j], terms, &sums[i * width + j]);
      }
    }
  };
  add_to(values_);
  if (!with_magnitudes_) return;
  drop_signs(left_, rows * depth);
  drop_signs(right_, terms * width);
  add_to(magnitudes_);
}

}  // namespace oprt::ops
