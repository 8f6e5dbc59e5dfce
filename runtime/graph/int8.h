// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <vector>

#include "graph/calibrate.h"
#include "graph/program.h"

namespace oprt::graph {

/// Makes a convolution over single pixels of each fully connected layer with constant float32
/// parameters, so that fusion and int8 have one kind of product to know.
Program products_as_convolutions(const Program& program);

/// For each value, whether to_int8() may need its Span.
std::vector<bool> values_to_measure(const Program& program);

/// Computes each FusedConvolution in int8, with a scale for each filter and weights within
/// `weight_limit`. Values stay integers from one to the next, through max pooling too.
Program to_int8(const Program& program, const std::vector<Span>& spans, int weight_limit);

}  // namespace oprt::graph
