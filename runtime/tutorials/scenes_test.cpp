// SPDX-License-Identifier: Apache-2.0
#include "tutorials/scenes.h"

#include <cmath>

#include "testing/assertions.h"
#include "testing/scratch_folder.h"
#include "testing/suite.h"
#include "tutorials/precision.h"

namespace oprt::tutorial {
namespace {

using test::contains;
using test::holds;

/// A box as high as the picture, and a quarter as wide.
SceneObject strip(int label, float left, float score = 1) {
  return {label, left, 0, left + 0.25F, 1, score};
}

TEST(MeanAveragePrecision, IsTheAreaUnderTheEnvelope) {
  const std::vector<SceneObjects> truth{{strip(0, 0), strip(0, 0.5)}, {strip(0, 0), strip(0, 0.5)}};
  // By score: right, wrong, right, right. The envelope lifts the precision of 2/3 to 3/4.
  const std::vector<SceneObjects> found{{strip(0, 0.5, 0.6F), strip(0, 0, 0.9F)},
                                        {strip(0, 0.25, 0.8F), strip(0, 0, 0.7F)}};
  EXPECT_DOUBLE_EQ(mean_average_precision(found, truth), (1 + 0.75 + 0.75) / 4);
  EXPECT_DOUBLE_EQ(mean_average_precision(truth, truth), 1);
}

TEST(MeanAveragePrecision, CountsAnObjectOnceAndOnlyForItsClass) {
  const std::vector<SceneObjects> truth{{strip(0, 0), strip(0, 0.5), strip(1, 0.25)}};
  const std::vector<SceneObjects> found{{strip(0, 0, 0.9F), strip(0, 0.01F, 0.8F), strip(1, 0.5)}};
  EXPECT_DOUBLE_EQ(mean_average_precision(found, truth), (0.5 + 0) / 2);
  EXPECT_TRUE(std::isnan(mean_average_precision(found, {SceneObjects()})));
}

TEST(MeanAveragePrecision, NeedsAnOverlapOfHalf) {
  const std::vector<SceneObjects> truth{{strip(0, 0)}};
  EXPECT_EQ(mean_average_precision({{strip(0, 0.08F)}}, truth), 1);  // 17 / 33
  EXPECT_EQ(mean_average_precision({{strip(0, 0.09F)}}, truth), 0);  // 16 / 34
}

TEST(Scenes, EachDrawnShapeFillsItsShareOfItsBox) {
  Random random(test::test_seed());
  constexpr int side = 128;
  const Scene scene = draw_scene(random, side);
  ASSERT_FALSE(scene.objects.empty());
  for (const SceneObject& o : scene.objects) {
    const auto x = static_cast<int>(o.left * side);
    const auto y = static_cast<int>(o.top * side);
    const int width = static_cast<int>(o.right * side) - x;
    const int height = static_cast<int>(o.bottom * side) - y;
    const Colour middle = scene.picture.at(x + width / 2, y + height / 2);
    double alike = 0;
    for (int i = 0; i < width * height; ++i) {
      const Colour c = scene.picture.at(x + i % width, y + i / width);
      if (std::abs(c[0] - middle[0]) + std::abs(c[1] - middle[1]) + std::abs(c[2] - middle[2]) < 90)
        ++alike;
    }
    EXPECT_NEAR(alike / (width * height), (std::array{1.0, 0.785, 0.5}).at(o.label), 0.06);
  }
}

TEST(Scenes, ObjectsBecomeRowsAndComeBack) {
  EXPECT_TRUE(holds(objects_to_tensor({{}, {strip(2, 0.5)}}), {2, 1, 5},
                    {-1, -1, -1, -1, -1, 2, 0.5, 0, 0.75, 1}));
  const auto found =
      objects_of(Tensor::from({2, 1, 6}, {-1, -1, -1, -1, -1, -1, 2, 0.25, 0.5, 0, 0.75, 1}));
  EXPECT_TRUE(holds(objects_to_tensor(found), {2, 1, 5}, {-1, -1, -1, -1, -1, 2, 0.5, 0, 0.75, 1}));
  EXPECT_EQ(found.at(1).at(0).score, 0.25);
}

TEST(Scenes, AreReadWithLabelsInYolosFormat) {
  const test::ScratchFolder dir;
  Picture(8, 4).save_png(dir / "a.png");
  Picture(4, 8).save_png(dir / "b.PNG");
  dir.write("b.txt", "\n3 0.5 0.25 0.5 0.25\r\n");
  const std::vector<Scene> scenes = read_scenes(dir.path(), 6);
  ASSERT_EQ(scenes.size(), 2U);
  EXPECT_EQ(scenes[0].picture.height(), 6);
  EXPECT_TRUE(scenes[0].objects.empty());
  EXPECT_TRUE(
      holds(objects_to_tensor({scenes[1].objects}), {1, 1, 5}, {3, 0.25, 0.125, 0.75, 0.375}));
}

TEST(Scenes, ABadLabelIsRefusedWithItsLine) {
  const test::ScratchFolder dir;
  Picture(4, 4).save_png(dir / "a.png");
  for (const std::string line :
       {"cat 0.5 0.5 1 1", "0 0.5 0.5 1", "0 0.5 0.5 1 1 1", "-1 0.5 0.5 1 1", "0.5 0.5 0.5 1 1",
        "0 120 80 30 30", "0 0.5 0.5 0 1", "0 nan 0.5 1 1"}) {
    dir.write("a.txt", "\n" + line);
    std::string message;
    try {
      read_scenes(dir.path(), 4);
    } catch (const std::runtime_error& error) {
      message = error.what();
    }
    EXPECT_TRUE(contains(message, {"a.txt:2: "})) << line;
  }
}

TEST(Scenes, AreFoundInYolosTwoFolders) {
  const test::ScratchFolder folder;
  EXPECT_THROW(read_scenes(folder.path(), 8), std::runtime_error);
  for (const char* part : {"images/train", "labels/train"})
    std::filesystem::create_directories(folder / part);
  Picture(4, 4).save_png(folder / "images/train/a.png");
  folder.write("labels/train/a.txt", "2 0.5 0.5 0.5 0.5\n");
  const std::vector<Scene> scenes = read_scenes(folder.path(), 8);
  ASSERT_EQ(scenes.size(), 1);
  ASSERT_EQ(scenes[0].objects.size(), 1);
  EXPECT_EQ(scenes[0].objects[0].label, 2);
}

}  // namespace
}  // namespace oprt::tutorial
