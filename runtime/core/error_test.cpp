// SPDX-License-Identifier: Apache-2.0
#include "oprt/error.h"

#include <regex.h>

#include <array>
#include <sstream>

#include "core/stack_trace.h"
#include "testing/assertions.h"

namespace oprt::test {

constexpr int line_of_origin = __LINE__ + 2;
[[gnu::noinline]] Error error_from_origin(int /*unused*/) {
  return Error("conv: it broke");
}

namespace {

std::vector<std::string> lines_of(const std::string& text) {
  std::istringstream stream(text);
  std::vector<std::string> lines;
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

bool matches(const std::string& text, const std::string& pattern) {
  regex_t compiled;
  if (regcomp(&compiled, pattern.c_str(), REG_EXTENDED | REG_NOSUB) != 0) return false;
  const bool found = regexec(&compiled, text.c_str(), 0, nullptr, 0) == 0;
  regfree(&compiled);
  return found;
}

TEST(Error, PrintsTheMessageAndThenNumberedFrames) {
  const auto lines = lines_of(error_from_origin(0).what());
  ASSERT_GT(lines.size(), 4U);
  EXPECT_EQ(lines[0], "conv: it broke");
  EXPECT_EQ(lines[1], "Stack trace:");
  for (std::size_t i = 2; i < lines.size(); ++i) {
    const std::string frame = R"( 0x[0-9a-f]+ in .+ ([^ ].*:[0-9]+|\(/.+\+0x[0-9a-f]+\))$)";
    EXPECT_TRUE(matches(lines[i], "^  #" + std::to_string(i - 2) + frame)) << lines[i];
  }
}

TEST(Error, StartsAtTheFunctionThatMadeIt) {
  const std::string frame = lines_of(error_from_origin(0).what()).at(2);
  const std::string place = OPRT_HAS_LINE_NUMBERS != 0
                                ? "core/error_test.cpp:" + std::to_string(line_of_origin)
                                : "oprt_tests+0x";
  EXPECT_TRUE(contains(frame, {" in oprt::test::error_from_origin(int) ", place}));
}

TEST(Error, KeepsItsFramesUnderANewMessage) {
  const Error reworded("outer", error_from_origin(0));
  EXPECT_EQ(reworded.message(), "outer");
  EXPECT_TRUE(contains(lines_of(reworded.what()).at(2), {"error_from_origin"}));
}

TEST(StackTrace, SurvivesAnAddressInNoModule) {
  const std::array<std::uintptr_t, 1> addresses{0x11};
  EXPECT_EQ(format_stack(addresses), "Stack trace:\n  #0 0x10 in ?? (unknown module)");
}

}  // namespace
}  // namespace oprt::test
