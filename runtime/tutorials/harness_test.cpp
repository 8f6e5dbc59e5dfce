// SPDX-License-Identifier: Apache-2.0
#include "tutorials/harness.h"

#include <cstdlib>
#include <fstream>

#include "oprt/error.h"
#include "testing/assertions.h"

namespace oprt::tutorial {
namespace {

using test::contains;

class Harness : public testing::Test {
 protected:
  void SetUp() override {
    std::string pattern = testing::TempDir() + "oprt-XXXXXX";
    ASSERT_NE(mkdtemp(pattern.data()), nullptr);
    dir = pattern;
  }

  void TearDown() override { std::filesystem::remove_all(dir); }

  /// The exit status, a colon, and the error output.
  static std::string outcome(void (*body)(const Options&, Random&),
                             std::vector<std::string> words) {
    std::vector<char*> argv{nullptr};
    for (std::string& word : words) argv.push_back(word.data());
    // Standard output holds the tutorial's seeds, which must not be taken for this test's.
    testing::internal::CaptureStdout();
    testing::internal::CaptureStderr();
    const int status = run({"demo", "", body}, static_cast<int>(argv.size()), argv.data());
    testing::internal::GetCapturedStdout();
    return std::to_string(status) + ":" + testing::internal::GetCapturedStderr();
  }

  std::filesystem::path dir;
};

void does_nothing(const Options& /*options*/, Random& /*random*/) {}

TEST_F(Harness, FailsATutorialThatRanNoOperator) {
  EXPECT_TRUE(contains(outcome(does_nothing, {}), {"1:demo: error: ", "ran no operator"}));
}

TEST_F(Harness, PrintsTheErrorOfATutorialWithItsFrames) {
  const auto fails = [](const Options&, Random&) { throw Error("wrong answer"); };
  EXPECT_TRUE(contains(outcome(fails, {}), {"1:demo: error: wrong answer\nStack trace:\n"}));
}

TEST_F(Harness, RefusesBadArguments) {
  const std::string text = dir / "text.png";
  std::ofstream(text) << "not a picture";
  EXPECT_TRUE(contains(outcome(does_nothing, {"--fast"}), {"2:", "unexpected argument '--fast'"}));
  EXPECT_TRUE(contains(outcome(does_nothing, {"--out"}), {"2:", "--out needs a folder"}));
  EXPECT_TRUE(contains(outcome(does_nothing, {"--out", text}), {"2:", "cannot make the folder"}));
  EXPECT_TRUE(contains(outcome(does_nothing, {text}), {"2:", "cannot read", text}));
  EXPECT_TRUE(contains(outcome(does_nothing, {dir / "absent.png"}), {"2:", "no such file"}));
}

TEST_F(Harness, APictureSurvivesSavingAndIsCroppedToItsMiddle) {
  constexpr Colour red{255, 0, 0};
  Picture wide(12, 4, {0, 0, 255});
  wide.fill(4, -10, 4, 100, red);
  wide.save_png(dir / "wide.png");
  const Picture square = Picture::load(dir / "wide.png").square(2);
  EXPECT_EQ(square.width(), 2);
  EXPECT_EQ(square.at(0, 0), red);
  EXPECT_EQ(square.at(1, 1), red);
  EXPECT_THROW(wide.save_png(dir / "absent" / "wide.png"), std::runtime_error);
}

}  // namespace
}  // namespace oprt::tutorial
