// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/suites/meson/tap.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>

#include "support/text.h"

namespace assay::ci {
namespace {

using Kind = MesonRuling::Kind;

MesonRuling ruling_on(std::string_view text) {
  TapReader reader;
  for (const auto line : split(text, '\n')) reader.read(line);
  return reader.finish();
}

TEST(Tap, TheFirstFailedTestOrTheReasonOfASkipExplains) {
  EXPECT_EQ(ruling_on("1..3\r\nok\r\nnot ok 2 b\r\nnot ok 3 c\r\n").why, "not ok 2 b");
  EXPECT_EQ(ruling_on("1..0 # Skipped: no GPU").why, "no GPU");
  EXPECT_EQ(ruling_on("ok 1 # SKIP no disk").why, "no disk");
}

TEST(Tap, AStreamThatBreaksOffBeforeItsFirstTestIsNoSkip) {
  EXPECT_EQ(ruling_on("1..2").kind, Kind::error);
  EXPECT_EQ(ruling_on("Bail out! no database").kind, Kind::error);
}

TEST(Tap, NumbersMayComeInAnyOrderButNoneMayBeMissing) {
  EXPECT_EQ(ruling_on("ok 2\nok 1").kind, Kind::ok);
  EXPECT_EQ(ruling_on("ok 1\nok 1").kind, Kind::error);
  EXPECT_EQ(ruling_on("ok 99999999999999999999999").kind, Kind::error);
}

RC_GTEST_PROP(Tap, PassesOnlyIfEveryPlannedTestIsThereAndOk, (const std::vector<bool>& oks)) {
  RC_PRE(!oks.empty());
  const auto noise = rc::gen::element<std::string>("", "# not ok\n", "\n", "words\n",
                                                   "  ---\n  not ok\n  ...\n", "    not ok 1\n");
  const std::size_t planned = oks.size() + *rc::gen::inRange<std::size_t>(0, 2);
  std::string text = "TAP version 13\n1.." + std::to_string(planned) + "\n";
  for (const bool is_ok : oks) text.append(is_ok ? "ok - a\n" : "not ok - a\n").append(*noise);
  const Kind whole = std::ranges::count(oks, false) == 0 ? Kind::ok : Kind::fail;
  RC_ASSERT(ruling_on(text).kind == (planned == oks.size() ? whole : Kind::error));
}

}  // namespace
}  // namespace assay::ci
