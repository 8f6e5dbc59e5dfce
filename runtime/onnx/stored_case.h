// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "oprt/onnx.h"

// ONNX's test layout: a folder with model.onnx and test_data_set_N/{input,output}_K.pb.

namespace oprt::onnx {

/// A value matches within `absolute + relative * |stored|`. The defaults are ONNX's own.
struct Tolerance {
  double relative = 1e-3;
  double absolute = 1e-7;
};

enum class Verdict { passed, failed, unsupported };

struct CaseResult {
  Verdict verdict;
  std::string reason;  ///< Starts with a path. Empty if it passed.
};

/// `folder` itself if it has a model or a data set, else all such below it, sorted. Throws Error if
/// it cannot be listed.
std::vector<std::filesystem::path> find_cases(const std::filesystem::path& folder);

std::vector<std::filesystem::path> find_data_sets(const std::filesystem::path& folder);

/// The tensors of a data set that are called `kind`, "input" or "output", in order.
std::vector<Tensor> load_tensors(const std::filesystem::path& data_set, std::string_view kind);

/// Throws Error unless shapes, types and values match. Integers must be equal. NaN matches only a
/// stored NaN, and nothing but NaN is no evidence.
void require_match(const Tensor& actual, const Tensor& stored, const Tolerance& tolerance);

/// Throws Error unless `model` gives every output of `data_set`, and no other.
void check_data_set(const OnnxModel& model, const std::filesystem::path& data_set,
                    const Tolerance& tolerance);

/// Runs every data set on the current back end. A case without one fails.
CaseResult check_case(const std::filesystem::path& folder, const Tolerance& tolerance = {});

}  // namespace oprt::onnx
