// SPDX-License-Identifier: Apache-2.0
#include "tutorials/harness.h"

#include <cmath>

#include "oprt/error.h"
#include "testing/assertions.h"
#include "testing/scratch_folder.h"
#include "tutorials/metric.h"
#include "tutorials/pixels.h"

namespace oprt::tutorial {
namespace {

using test::contains;

std::vector<Flag> demo_flags() {
  return {{"--weights", Value::file, "Weights"},
          {"--data", Value::folder, "Data"},
          {"--save", Value::new_file, "Result"},
          {"--steps", Value::count, "Steps"}};
}

class Harness : public testing::Test {
 protected:
  /// The exit status, a colon, and the error output.
  static std::string outcome(void (*body)(const Options&, Random&),
                             std::vector<std::string> words) {
    std::vector<char*> argv{nullptr};
    for (std::string& word : words) argv.push_back(word.data());
    // Standard output holds the tutorial's seeds, which must not be taken for this test's.
    testing::internal::CaptureStdout();
    testing::internal::CaptureStderr();
    const int status =
        run({"demo", "", body, demo_flags()}, static_cast<int>(argv.size()), argv.data());
    testing::internal::GetCapturedStdout();
    return std::to_string(status) + ":" + testing::internal::GetCapturedStderr();
  }

  test::ScratchFolder dir;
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
  const std::string text = dir.write("text.png", "not a picture");
  EXPECT_TRUE(contains(outcome(does_nothing, {"--fast"}), {"2:", "unexpected argument '--fast'"}));
  EXPECT_TRUE(contains(outcome(does_nothing, {"--out"}), {"2:", "--out needs a folder"}));
  EXPECT_TRUE(contains(outcome(does_nothing, {"--out", text}), {"2:", "cannot make the folder"}));
  EXPECT_TRUE(contains(outcome(does_nothing, {text}), {"2:", "cannot read", text}));
  EXPECT_TRUE(contains(outcome(does_nothing, {dir / "absent.png"}), {"2:", "no such file"}));
}

TEST_F(Harness, GivesATutorialTheValuesOfItsFlags) {
  const std::string file = dir.write("w", "");
  const Options options =
      parse_options({"--steps", "12", "--weights", file, "--save", "new"}, demo_flags(), false)
          .value_or(Options());
  EXPECT_EQ(options.count("--steps"), 12);
  EXPECT_EQ(options.path("--weights"), file);
  EXPECT_EQ(options.path("--data"), std::nullopt);
  EXPECT_FALSE(parse_options({"--help"}, demo_flags(), false).has_value());
  EXPECT_TRUE(contains(describe_options(demo_flags(), "Any"),
                       {"IMAGE ", "--data DIR      Data\n", "--steps N "}));
}

TEST_F(Harness, RefusesBadValuesOfFlags) {
  const std::string absent = dir / "absent/file";
  const std::vector<std::vector<std::string>> cases{
      {"--steps"},           {"--steps", "0"},          {"--steps", "3x"},
      {"--weights", absent}, {"--weights", dir.path()}, {"--data", absent},
      {"--save", absent},    {"--save", dir.path()}};
  for (const auto& words : cases) {
    EXPECT_TRUE(
        contains(outcome(does_nothing, words), {"2:", words.front(), " needs a ", words.back()}));
  }
}

TEST_F(Harness, ReportsAFaultInTheUsersFilesWithoutFrames) {
  const auto reads = [](const Options&, Random&) { from_user([] { throw Error("bad file"); }); };
  EXPECT_EQ(outcome(reads, {}), "2:demo: error: bad file\n");
}

TEST_F(Harness, FailsAClaimThatDoesNotHold) {
  EXPECT_NO_THROW(claim_at_least("mAP", 0.8, 0.8));
  EXPECT_THROW(claim_at_least("mAP", 0.5, 0.8), std::runtime_error);
  EXPECT_THROW(claim_below("loss", 1, 1), std::runtime_error);
  EXPECT_THROW(claim_at_least("mAP", std::nan(""), 0), std::runtime_error);
  EXPECT_THROW(claim_below("loss", std::nan(""), 1), std::runtime_error);
}

TEST_F(Harness, APictureSurvivesBeingATensor) {
  Picture second(2, 1, {255, 0, 51});
  second.fill(1, 0, 1, 1, {0, 102, 0});
  const Tensor batch = to_batch({Picture(2, 1), second});
  EXPECT_TRUE(test::holds(batch, {2, 3, 1, 2}, {0, 0, 0, 0, 0, 0, 1, 0, 0, 0.4F, 0.2F, 0}, 1e-6));
  EXPECT_EQ(picture_of(batch, 1).at(0, 0), second.at(0, 0));
  EXPECT_EQ(picture_of(batch, 1).at(1, 0), second.at(1, 0));
  EXPECT_EQ(picture_of(Tensor::full({1, 1, 1, 1}, 7)).at(0, 0), (Colour{255, 255, 255}));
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
  EXPECT_THROW(wide.save_png(dir / "absent/wide.png"), std::runtime_error);
}

}  // namespace
}  // namespace oprt::tutorial
