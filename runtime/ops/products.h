// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "dispatch/host_run.h"
#include "ops/rounding.h"

// Matrix products and convolutions are all sums of products. Each describes itself by a struct with
//
//     ProductSize size() const;
//     Row row(Index matrix, Index i) const;        // Each of these three works out, once, what
//     Column column(Index matrix, Index j) const;  // the next three need of that index.
//     Term term(Index k) const;
//     double left(const Row&, const Term&) const;
//     double right(const Term&, const Column&) const;
//     void finish(const Row&, const Column&, Sum) const;
//
// all portable, and hands that to sum_products().
namespace oprt::ops {

struct ProductSize {
  Index matrices = 1;
  Index rows = 1;
  Index columns = 1;
  Index terms = 1;
};

/// One element at a time, as a GPU does it.
template <class Run, class Product>
void sum_products_singly(Run& run, const Product& product) {
  const ProductSize size = product.size();
  run.for_each(size.matrices * size.rows * size.columns, size.terms, [=] OPRT_PORTABLE(Index i) {
    const Index matrix = i / size.columns / size.rows;
    const auto row = product.row(matrix, i / size.columns % size.rows);
    const auto column = product.column(matrix, i % size.columns);
    Sum sum;
    for (Index k = 0; k < size.terms; ++k) {
      const auto term = product.term(k);
      sum.add(product.left(row, term) * product.right(term, column));
    }
    product.finish(row, column, sum);
  });
}

/// The sums of a block of rows and columns, which take their terms a stretch at a time. So each
/// factor is fetched once for many products, and the innermost loop is plain arithmetic.
class ProductTile {
 public:
  static constexpr Index height = 128;
  static constexpr Index width = 32;
  static constexpr Index depth = 64;

  /// Magnitudes cost as much again, and only tolerances need them.
  explicit ProductTile(bool with_magnitudes);

  template <class Product>
  void compute(const Product& product, Index matrix, Index first_row, Index first_column) {
    const ProductSize size = product.size();
    const Index row_count = std::min(height, size.rows - first_row);
    const Index column_count = std::min(width, size.columns - first_column);
    std::array<decltype(product.row(0, 0)), height> rows;
    std::array<decltype(product.column(0, 0)), width> columns;
    std::array<decltype(product.term(0)), depth> terms;
    for (Index i = 0; i < row_count; ++i) rows[i] = product.row(matrix, first_row + i);
    for (Index j = 0; j < column_count; ++j) columns[j] = product.column(matrix, first_column + j);

    clear(row_count);
    for (Index first = 0; first < size.terms; first += depth) {
      const Index count = std::min(depth, size.terms - first);
      for (Index k = 0; k < count; ++k) {
        terms[k] = product.term(first + k);
        double* const line = &right_[k * width];
        for (Index j = 0; j < column_count; ++j) line[j] = product.right(terms[k], columns[j]);
      }
      for (Index i = 0; i < row_count; ++i) {
        for (Index k = 0; k < count; ++k) left_[i * depth + k] = product.left(rows[i], terms[k]);
      }
      accumulate(row_count, column_count, count);
    }
    for (Index i = 0; i < row_count; ++i) {
      for (Index j = 0; j < column_count; ++j) {
        const Index at = i * width + j;
        product.finish(rows[i], columns[j], {values_[at], magnitudes_[at], size.terms});
      }
    }
  }

 private:
  void clear(Index rows);
  void accumulate(Index rows, Index columns, Index terms);

  bool with_magnitudes_;
  std::vector<double> left_;
  std::vector<double> right_;
  std::vector<double> values_;
  std::vector<double> magnitudes_;
};

template <class Run, class Product>
void sum_products(Run& run, const Product& product) {
  sum_products_singly(run, product);
}

template <class Product>
void sum_products(HostRun& run, const Product& product) {
  const ProductSize size = product.size();
  const Index down = (size.rows + ProductTile::height - 1) / ProductTile::height;
  const Index across = (size.columns + ProductTile::width - 1) / ProductTile::width;
  const Index cost = std::min(size.rows, ProductTile::height) * ProductTile::width;
  const bool with_magnitudes = !run.call().tolerances.empty();
  const auto work = [&](Index begin, Index end) {
    ProductTile tile(with_magnitudes);
    for (Index i = begin; i < end; ++i) {
      tile.compute(product, i / across / down, i / across % down * ProductTile::height,
                   i % across * ProductTile::width);
    }
  };
  parallel_for(size.matrices * down * across, cost * std::max<Index>(size.terms, 1), work);
}

}  // namespace oprt::ops
