// SPDX-License-Identifier: Apache-2.0
#include <oprt/onnx.h>

#include <algorithm>

#include "tests/fuzz/target.h"

namespace assay::fuzz {
namespace {

constexpr std::int64_t most_elements = 4096;

/// A protobuf field of under 128 bytes.
std::string field(int number, const std::string& bytes) {
  return std::string{static_cast<char>((number * 8) + 2), static_cast<char>(bytes.size())} + bytes;
}

Strings seeds() {
  const std::string two_floats = field(2, field(1, "\x08\x01" + field(2, field(1, "\x08\x02"))));
  const std::string graph = field(1, field(1, "x") + field(2, "y") + field(4, "Relu")) +
                            field(11, field(1, "x") + two_floats) +
                            field(12, field(1, "y") + two_floats);
  return {"\x08\x07" + field(7, graph) + field(8, "\x10\x0D")};
}

/// Running reaches the importers, which read each node's attributes.
void run_if_small(const oprt::OnnxModel& model) {
  std::vector<oprt::Tensor> inputs;
  for (const oprt::OnnxValue& input : model.inputs()) {
    auto lengths = input.lengths.value_or(std::vector<std::int64_t>{2});
    std::ranges::replace(lengths, oprt::OnnxValue::any_length, 2);
    const oprt::Shape shape(lengths);
    if (shape.elements() > most_elements) return;
    inputs.push_back(oprt::Tensor::full(shape, 1, input.dtype));
  }
  for (const oprt::Tensor& output : model.run(inputs)) output.wait();
}

void check(std::string_view input) {
  try {
    run_if_small(oprt::OnnxModel::from_bytes(std::as_bytes(std::span(input))));
  } catch (const oprt::Error& error) {
    throw UserError({.cause = error.what()});
  }
}

}  // namespace

Target onnx() {
  return {.seeds = seeds, .check = check};
}

}  // namespace assay::fuzz
