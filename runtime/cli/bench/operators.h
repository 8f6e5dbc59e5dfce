// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "cli/bench/cases.h"
#include "oprt/tensor.h"

namespace oprt::cli {

/// A call of one operator on random values.
struct Workload {
  std::vector<Tensor> data;        ///< New in each call of a real network, and with gradients.
  std::vector<Tensor> parameters;  ///< With gradients.
  std::function<Tensor()> call;
};

/// What `oprt bench` times unless it is given a file, in the format of such a file.
std::string_view default_cases();

/// Throws Error for an operator or an attribute that it does not know.
Workload make_workload(const BenchCase& c, DType dtype);

}  // namespace oprt::cli
