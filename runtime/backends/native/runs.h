// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/portable.h"

// Vector loops over runs of consecutive floats.
namespace oprt::native {

struct RunSums {
  double plain = 0;
  double products = 0;
};

/// Of a - a_centre, and of its products with x - x_centre.
RunSums sum_run(const float* a, float a_centre, const float* x, float x_centre, Index count);

struct Line {
  float centre;
  float slope;
  float offset;
};

/// y = (x - centre) * slope + offset
void map_run(const float* x, const Line& line, float* y, Index count);

/// The same, plus `factor` times `a`.
void map_run(const float* x, const Line& line, const float* a, float factor, float* y, Index count);

/// y += a
void add_run(const float* a, float* y, Index count);

/// y += a * b
void add_products(const float* a, const float* b, float* y, Index count);

}  // namespace oprt::native
