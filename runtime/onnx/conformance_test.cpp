// SPDX-License-Identifier: Apache-2.0
// Other people's models with their stored outputs: ONNX's own cases, and two real ones.
#include <algorithm>

#include "onnx/stored_case.h"
#include "oprt/backend.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

namespace fs = std::filesystem;
using onnx::Verdict;

/// The cases that run, but miss the stored output. docs/oprt-models.md says why.
constexpr auto exceptions = std::to_array<std::string_view>({
    "test_resize_downsample_scales_cubic_align_corners",
    "test_resize_downsample_scales_linear_align_corners",
});

class OnnxCases : public BackendTest {
 protected:
  static constexpr const char* debian = "/usr/share/libonnx-testdata/data";

  /// Gives the number that pass. Any other must be refused by name, or be a listed exception.
  static int check_all(const fs::path& folder, const onnx::Tolerance& tolerance = {}) {
    // Some have NaN on purpose, which the debug check never passes.
    const DispatchScope unchecked({.kernels = current_dispatch().kernels});
    int passed = 0;
    for (const fs::path& one : onnx::find_cases(folder)) {
      const auto [verdict, reason] = onnx::check_case(one, tolerance);
      const bool is_exception = std::ranges::count(exceptions, one.filename().string()) > 0;
      EXPECT_EQ(verdict == Verdict::failed, is_exception) << one << reason;
      if (verdict == Verdict::passed) ++passed;
    }
    return passed;
  }
};

TEST_F(OnnxCases, OfSingleNodesPassOrAreRefused) {
  if (!fs::exists(debian)) GTEST_SKIP() << "libonnx-testdata is not installed";
  EXPECT_GE(check_all(fs::path(debian) / "node"), 809);
}

TEST_F(OnnxCases, FromPyTorchPassOrAreRefused) {
  if (!fs::exists(debian)) GTEST_SKIP() << "libonnx-testdata is not installed";
  EXPECT_GE(check_all(fs::path(debian) / "pytorch-converted") +
                check_all(fs::path(debian) / "pytorch-operator"),
            117);
}

TEST_F(OnnxCases, OfRealModelsPass) {
  if (!fs::exists(OPRT_ONNX_CORPUS)) GTEST_SKIP() << OPRT_ONNX_CORPUS << " is absent";
  EXPECT_EQ(check_all(OPRT_ONNX_CORPUS), 2);
}

}  // namespace
}  // namespace oprt::test
