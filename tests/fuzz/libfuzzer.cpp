// SPDX-License-Identifier: Apache-2.0
// libFuzzer's entry points, for the target that ASSAY_FUZZ_TARGET names.
#include <cstdint>

#include "support/environment.h"
#include "support/files.h"
#include "tests/fuzz/target.h"

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const assay::fs::path corpus = assay::value_of(assay::current_environment(), "ASSAY_FUZZ_SEEDS");
  if (corpus.empty()) return 0;
  int number = 0;
  for (const auto& seed : assay::fuzz::ASSAY_FUZZ_TARGET().seeds())
    assay::write_file(corpus / ("seed-" + std::to_string(++number)), seed);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  assay::fuzz::accepts(
      [&] { assay::fuzz::ASSAY_FUZZ_TARGET().check({reinterpret_cast<const char*>(data), size}); });
  return 0;
}
