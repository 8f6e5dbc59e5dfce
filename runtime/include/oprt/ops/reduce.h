// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>

#include "oprt/tensor.h"

// Unless they say otherwise, these take any type but boolean.

namespace oprt {

struct ReduceOptions {
  Axes axes{};        ///< Empty means all.
  bool keep = false;  ///< Keep the reduced axes, with length 1.
};

Tensor sum(const Tensor& x, const ReduceOptions& options = {});
Tensor product(const Tensor& x, const ReduceOptions& options = {});
Tensor max(const Tensor& x, const ReduceOptions& options = {});   ///< Ties share the gradient.
Tensor min(const Tensor& x, const ReduceOptions& options = {});   ///< Ties share the gradient.
Tensor mean(const Tensor& x, const ReduceOptions& options = {});  ///< Floating types.
Tensor log_sum_exp(const Tensor& x, const ReduceOptions& options = {});  ///< Floating types.

struct ArgOptions {
  std::int64_t axis = -1;
  bool keep = false;
  bool last = false;  ///< Of equal values, take the last rather than the first.
};

/// Positions along an axis, as int64. Both pick NaN if there is one, as max and min do.
Tensor argmax(const Tensor& x, const ArgOptions& options = {});
Tensor argmin(const Tensor& x, const ArgOptions& options = {});

struct TopKOptions {
  std::int64_t axis = -1;
  bool largest = true;
};

struct Ranking {
  Tensor values;
  Tensor indices;  ///< int64
};

/// The best `k` along an axis, best first. Equal values keep their order, and NaN is the largest.
Ranking top_k(const Tensor& x, std::int64_t k, const TopKOptions& options = {});

struct CumulativeOptions {
  std::int64_t axis = -1;
  bool exclusive = false;  ///< Leave each element out of its own sum.
  bool reverse = false;    ///< Sum from the end.
};

Tensor cumulative_sum(const Tensor& x, const CumulativeOptions& options = {});

}  // namespace oprt
