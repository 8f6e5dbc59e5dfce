// SPDX-License-Identifier: Apache-2.0
#include <oprt/error.h>
#include <oprt/nn/safetensors.h>

#include "support/files.h"
#include "tests/fuzz/target.h"

namespace assay::fuzz {
namespace {

fs::path scratch_file() {
  static const TempDir dir;
  return dir.path() / "model.safetensors";
}

Strings seeds() {
  oprt::nn::save_safetensors(scratch_file(),
                             {{"weight", oprt::Tensor::full({2, 3}, 1)},
                              {"steps", oprt::Tensor::full({}, 7, oprt::DType::int64)},
                              {"mask", oprt::Tensor::full({2}, 1, oprt::DType::boolean)}},
                             {{"format", "pt"}});
  return {read_file(scratch_file())};
}

void check(std::string_view input) {
  write_file(scratch_file(), input);
  try {
    std::size_t bytes = 0;
    for (const auto& [name, tensor] : oprt::nn::load_safetensors(scratch_file()).tensors)
      bytes += tensor.to_bytes().size();
    require(bytes <= 2 * input.size(), "no size is believed beyond the file's");
  } catch (const oprt::Error& error) {
    throw UserError({.cause = error.what()});
  }
}

}  // namespace

Target safetensors() {
  return {.seeds = seeds, .check = check};
}

}  // namespace assay::fuzz
