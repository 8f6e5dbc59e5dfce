// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/suites/ctest/cmake_regex.h"

#include <gmock/gmock.h>

#include <random>

#include "support/process.h"

namespace assay::ci {
namespace {

TEST(CmakeRegex, AgreesWithCMakeOnRandomPatterns) {
  const Strings atoms = {"\xC3\xA9", "a",    "b",    ".",     "\\.",  "\\d",   "{",  "}", "{2}",
                         "[a-c]",    "[^a]", "[]a]", "[\\a]", "[a-]", "(a|b)", "\n", "-", " "};
  const Strings repeats = {"", "", "", "*", "+", "?"};
  const Strings letters = {"\xE9", "\xC3\xA9", "a", "b",  "c", "d", "2", ".",
                           "{",    "}",        "]", "\\", "-", " ", "\n"};
  std::seed_seq seed = {1};
  std::mt19937 random(seed);
  const auto pick = [&](const Strings& choices) { return choices[random() % choices.size()]; };

  std::string script;
  std::string ours;
  Strings cases;
  for (int round = 0; round < 2000; ++round) {
    std::string pattern = pick({"", "", "^"});
    for (auto n = random() % 3; n < 3; ++n) pattern += pick(atoms).append(pick(repeats));
    pattern += pick({"", "", "$"});
    std::string text;
    for (auto n = random() % 6; n < 6; ++n) text += pick(letters);
    // CMake drops a line end that directly follows the opening bracket.
    script.append("if([==[\n").append(text).append("]==] MATCHES [==[\n").append(pattern);
    script += "]==])\nstring(APPEND r 1)\nelse()\nstring(APPEND r 0)\nendif()\n";
    const auto regex = cmake_regex(pattern);
    ours += regex && regex->found_in(bytes_as_characters(text)) ? '1' : '0';
    cases.push_back(pattern.append(" in ").append(text));
  }
  const TempDir dir;
  write_file(dir.path() / "match.cmake", "cmake_policy(VERSION 3.20)\n" + script + "message(${r})");
  const Captured theirs =
      capture({.argv = {"cmake", "-P", dir.path() / "match.cmake"}, .env = current_environment()});

  ASSERT_EQ(theirs.status, 0) << theirs.err;
  for (std::size_t i = 0; i < ours.size(); ++i) ASSERT_EQ(ours[i], theirs.err.at(i)) << cases[i];
}

TEST(CmakeRegex, RefusesWhatCMakeCannotCompile) {
  for (const char* pattern : {"(", "[a", "a**", "*a", "(?i)a", "a\\"})
    EXPECT_FALSE(cmake_regex(pattern)) << pattern;
}

}  // namespace
}  // namespace assay::ci
