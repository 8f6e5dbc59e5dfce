// SPDX-License-Identifier: Apache-2.0
#include "tutorials/idx.h"

#include <zlib.h>

#include "testing/assertions.h"
#include "testing/scratch_folder.h"

namespace oprt::tutorial {
namespace {

using test::contains;

std::string header(std::initializer_list<std::uint32_t> lengths) {
  std::string bytes{0, 0, 8, static_cast<char>(lengths.size())};
  for (const std::uint32_t length : lengths) {
    for (const unsigned shift : {24U, 16U, 8U, 0U}) bytes += static_cast<char>(length >> shift);
  }
  return bytes;
}

class Idx : public testing::Test {
 protected:
  std::string fault(const std::string& image_bytes, const std::string& label_bytes) const {
    dir.write("a-images-idx3-ubyte", image_bytes);
    dir.write("a-labels-idx1-ubyte", label_bytes);
    try {
      read_idx(dir.path(), "a", std::int64_t{1} << 40U);
    } catch (const std::runtime_error& error) {
      return error.what();
    }
    return "none";
  }

  std::string compress(const std::string& name, const std::string& bytes) const {
    gzFile file = gzopen((dir / name).c_str(), "wb");
    gzwrite(file, bytes.data(), bytes.size());
    gzclose(file);
    return dir.read(name);
  }

  test::ScratchFolder dir;
  std::string images = header({2, 4, 5}) + std::string(20, 51) + std::string(20, '\xff');
  std::string labels = header({2}) + "\7\3";
};

TEST_F(Idx, ReadsPlainAndCompressedFiles) {
  compress("a-images-idx3-ubyte.gz", images);
  dir.write("a-labels-idx1-ubyte", labels);
  const LabelledImages data = read_idx(dir.path(), "a", 9);
  EXPECT_TRUE(test::holds(data.images_at(std::vector<std::int64_t>{0}), {1, 1, 4, 5},
                          std::vector(20, 0.2F), 1e-6));
  EXPECT_TRUE(test::holds(data.labels_at(std::vector<std::int64_t>{1, 0}), {2}, {3, 7}));
  EXPECT_EQ(read_idx(dir.path(), "a", 1).size(), 1);
}

TEST_F(Idx, NamesTheFileAndTheFault) {
  EXPECT_EQ(fault(images, labels), "none");
  EXPECT_TRUE(
      contains(fault(labels, labels), {"a-images", "not an IDX file of bytes with 3 axes"}));
  EXPECT_TRUE(contains(fault(images, header({3})), {"a-labels", "3 labels for 2 images"}));
  EXPECT_TRUE(contains(fault(images + "x", labels), {"a-images", "longer than it says"}));
  EXPECT_TRUE(contains(fault(header({0, 4, 4}), header({0})), {"no images"}));
  EXPECT_TRUE(contains(fault(header({2, 4, ~0U}), labels), {"4294967295 by 4"}));
  EXPECT_TRUE(contains(fault(header({~0U, 256, 256}), header({~0U})), {"cut short"}));
  EXPECT_THROW(read_idx(dir.path(), "absent", 1), std::runtime_error);
}

TEST_F(Idx, NoticesAWrongChecksum) {
  std::string packed = compress("packed", images);
  ++packed[packed.size() - 6];
  EXPECT_TRUE(contains(fault(packed, labels), {"a-images", "damaged"}));
}

}  // namespace
}  // namespace oprt::tutorial
