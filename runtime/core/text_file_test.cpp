// SPDX-License-Identifier: Apache-2.0
#include "core/text_file.h"

#include <gtest/gtest.h>

#include "oprt/error.h"
#include "testing/scratch_folder.h"

namespace oprt::test {
namespace {

using namespace std::string_literals;
using Lines = std::vector<std::string>;

TEST(TextFile, ReadsLinesAsWindowsWritesThem) {
  const ScratchFolder dir;
  EXPECT_EQ(read_lines(dir.write("a", "\xEF\xBB\xBFone\r\n\r\nthree \r\n\r\n")),
            (Lines{"one", "", "three"}));
  EXPECT_EQ(read_lines(dir.write("b", "\xFF\xFE\xE9\0\r\0\n\0x\0"s)), (Lines{"é", "x"}));
  EXPECT_EQ(read_lines(dir.write("c", "\xFE\xFF\0\xE9"s)), Lines{"é"});
}

TEST(TextFile, RefusesWhatIsAbsentCutBinaryOrEndless) {
  const ScratchFolder dir;
  EXPECT_THROW(read_lines(dir / "absent"), Error);
  EXPECT_THROW(read_lines(dir.write("cut", "\xFF\xFEo")), Error);
  EXPECT_THROW(read_lines(dir.write("binary", "a\0b"s)), Error);
  EXPECT_THROW(read_lines("/dev/zero"), Error);
}

}  // namespace
}  // namespace oprt::test
