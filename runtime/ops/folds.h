// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cmath>
#include <limits>

#include "core/elements.h"
#include "ops/rounding.h"

// The running state of each reduction. A fold can add() an element, merge() the state of the
// elements that follow its own, and write() its result. As constructed, it has seen none.

namespace oprt::ops {

enum class ReduceKind { sum, product, max, min, mean, log_sum_exp };

struct SumFold {
  double divisor = 1;
  Sum sum{};

  OPRT_PORTABLE void add(const Reader& x, Index i) { sum.add(x[i]); }
  OPRT_PORTABLE void merge(const SumFold& other) {
    sum.value += other.sum.value;
    sum.magnitude += other.sum.magnitude;
    sum.terms += other.sum.terms;
  }
  OPRT_PORTABLE void write(const Writer& y, Index i) const {
    y.set(i, sum.value / divisor, y.tolerances ? sum.tolerance() / divisor : 0);
  }
};

struct ProductFold {
  double factors;
  double value = 1;

  OPRT_PORTABLE void add(const Reader& x, Index i) { value *= x[i]; }
  OPRT_PORTABLE void merge(const ProductFold& other) { value *= other.value; }
  OPRT_PORTABLE void write(const Writer& y, Index i) const {
    y.set(i, value, factors * unit_roundoff * std::fabs(value));
  }
};

/// NaN wins.
struct ExtremeFold {
  double sign;  ///< 1 for the largest, -1 for the smallest.
  double best = -std::numeric_limits<double>::infinity();

  OPRT_PORTABLE void offer(double value) {
    if (value > best || std::isnan(value)) best = value;
  }
  OPRT_PORTABLE void add(const Reader& x, Index i) { offer(sign * x[i]); }
  OPRT_PORTABLE void merge(const ExtremeFold& other) { offer(other.best); }
  OPRT_PORTABLE void write(const Writer& y, Index i) const { y.set(i, sign * best); }
};

struct LogSumExpFold {
  double largest = -std::numeric_limits<double>::infinity();
  double sum = 0;  ///< Of exp(x - largest).

  /// exp(x - largest), where equal infinities give 1.
  OPRT_PORTABLE double weight(double x) const { return x == largest ? 1 : std::exp(x - largest); }

  OPRT_PORTABLE void add(const Reader& x, Index i) { merge({x[i], 1}); }
  OPRT_PORTABLE void merge(const LogSumExpFold& other) {
    if (other.largest > largest) {
      *this = {other.largest, other.sum + sum * other.weight(largest)};
    } else {
      sum += other.sum * weight(other.largest);
    }
  }
  OPRT_PORTABLE void write(const Writer& y, Index i) const { y.set(i, largest + std::log(sum)); }
};

/// Exact where double is not. Sums and products wrap.
struct IntegerFold {
  ReduceKind kind;
  bool is_empty = true;
  std::int64_t value = kind == ReduceKind::product ? 1 : 0;

  OPRT_PORTABLE void offer(std::int64_t next) {
    const auto a = static_cast<std::uint64_t>(value);
    const auto b = static_cast<std::uint64_t>(next);
    if (kind == ReduceKind::sum || kind == ReduceKind::product) {
      value = static_cast<std::int64_t>(kind == ReduceKind::sum ? a + b : a * b);
    } else if (is_empty || (next > value) == (kind == ReduceKind::max)) {
      value = next;
    }
    is_empty = false;
  }
  OPRT_PORTABLE void add(const Reader& x, Index i) { offer(x.integer(i)); }
  OPRT_PORTABLE void merge(const IntegerFold& other) { offer(other.value); }
  OPRT_PORTABLE void write(const Writer& y, Index i) const { y.set_integer(i, value); }
};

}  // namespace oprt::ops
