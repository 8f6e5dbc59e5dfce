// SPDX-License-Identifier: Apache-2.0
#include "oprt/ops/convolution.h"
#include "testing/assertions.h"
#include "testing/examples.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

struct PatchCase {
  Tensor images;
  PerAxis size;
  PatchOptions options;
};

PatchCase draw_patches(const Draw& draw) {
  const std::size_t rank = draw.integer(1, 3);
  const PerAxis size = draw.integers(rank, 3, 5);
  std::vector<Index> lengths = draw.integers(2, 1, 2);
  lengths.insert(lengths.end(), size.begin(), size.end());
  return {draw.tensor(Shape(lengths)),
          size,
          {draw.integers(rank, 1, 2), draw.integers(rank, 1, 3), draw.integers(rank, 0, 1),
           draw.integers(rank, 1, 2)}};
}

OPERATOR_EXAMPLES() {
  examples.push_back({"im2col",
                      [](const Draw& draw) -> Example {
                        const PatchCase c = draw_patches(draw);
                        return {{c.images}, [=](Inputs x) { return im2col(x[0], c.options); }};
                      },
                      []() -> LargeExample {
                        return {{blank({1, 1, huge})},
                                [](Inputs x) { return im2col(x[0], {.window = {2}}); },
                                {{1, 2, huge - 1}}};
                      }});
  examples.push_back({"col2im",
                      [](const Draw& draw) -> Example {
                        const PatchCase c = draw_patches(draw);
                        return {{draw.tensor(im2col(c.images, c.options).shape())},
                                [=](Inputs x) { return col2im(x[0], c.size, c.options); }};
                      },
                      []() -> LargeExample {
                        return {{blank({1, 2, huge - 1})},
                                [](Inputs x) { return col2im(x[0], {huge}, {.window = {2}}); },
                                {{1, 1, huge}}};
                      }});
}

class Patches : public BackendTest {};

TEST_F(Patches, Im2colHasARowForEachChannelAndTap) {
  const Tensor x = Tensor::from({1, 2, 2}, {1, 2, 3, 4});
  EXPECT_TRUE(holds(im2col(x, {.window = {2}, .padding = {1}}), {1, 4, 3},
                    {0, 1, 2, 1, 2, 0, 0, 3, 4, 3, 4, 0}));
}

TEST_F(Patches, Col2imAddsWhereWindowsOverlap) {
  EXPECT_TRUE(holds(col2im(Tensor::from({1, 2, 2}, {1, 2, 10, 20}), {3}, {.window = {2}}),
                    {1, 1, 3}, {1, 12, 20}));
}

TEST_F(Patches, Col2imRefusesColumnsOfOtherImages) {
  const Tensor columns = Tensor::full({1, 2, 2}, 0);
  EXPECT_TRUE(refuses([&] { col2im(columns, {4}, {.window = {2}}); },
                      {"col2im: the input is (1, 2, 2), but must be (1, 2, 3)"}));
  EXPECT_TRUE(refuses([&] { col2im(columns, {4}, {.window = {3}}); }, {"no multiple", "3"}));
}

}  // namespace
}  // namespace oprt::test
