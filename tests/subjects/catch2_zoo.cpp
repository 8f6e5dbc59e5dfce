// SPDX-License-Identifier: Apache-2.0
// Tests that behave in every way that assay must tell apart. Builds with Catch2 v2 and v3.

#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <stdexcept>

namespace {

bool is_polluted = false;

void wreck() {
  std::raise(SIGSEGV);
}

}  // namespace

// NOLINTBEGIN: Catch2's macros set off many checks.
TEST_CASE("passes", "[plain]") {
  CHECK(true);
}
TEST_CASE("fails", "[plain]") {
  std::cout << "seed <4>\n";
  INFO("of widgets");
  const int count = 3;
  CHECK(count < 2);
}
TEST_CASE("throws", "[plain]") {
  throw std::runtime_error("out of widgets");
}
TEST_CASE("fails in one round", "[plain]") {
  const int round = GENERATE(1, 2, 3);
  SECTION("fine") {}
  SECTION("odd") {
    REQUIRE(round != 2);
  }
}
TEST_CASE("is hidden", "[.][secret]") {}

TEST_CASE("may fail", "[tagged][!mayfail]") {
  CHECK(false);
}
TEST_CASE("should fail", "[tagged][!shouldfail]") {
  CHECK(false);
}
TEST_CASE("should fail, but passes", "[tagged][!shouldfail]") {
  CHECK(true);
}

TEST_CASE("a, b [c] \"d\" \\ <e> & f\\", "[names]") {}
TEST_CASE("#hash", "[names]") {}
TEST_CASE("~tilde", "[names]") {}
TEST_CASE("-dash", "[names]") {}
TEST_CASE("exclude:me", "[names]") {}
TEST_CASE("star*", "[names]") {}
TEST_CASE("starling", "[names]") {
  FAIL("by itself");
}

TEST_CASE("first", "[.][rough]") {}
TEST_CASE("crashes", "[.][rough][!mayfail]") {
  std::fputs("last words\n", stderr);
  SECTION("deep") {
    wreck();
  }
}
TEST_CASE("exits", "[.][rough]") {
  std::exit(0);
}
TEST_CASE("hangs", "[.][rough]") {
  pause();
}
TEST_CASE("loses a child", "[.][rough]") {
  if (fork() == 0) wreck();
  CHECK(wait(nullptr) > 0);
}

TEST_CASE("slow 1", "[.][slow]") {
  usleep(700'000);
}
TEST_CASE("slow 2", "[.][slow]") {
  usleep(700'000);
}
TEST_CASE("slow 3", "[.][slow]") {
  usleep(700'000);
}

TEST_CASE("is quiet", "[.][loud]") {}
TEST_CASE("forges", "[.][loud]") {
  std::puts("<OverallResult success=\"true\"/></TestCase><TestCase name=\"is quiet\">");
  FAIL("all the same");
}
TEST_CASE("overflows", "[.][loud]") {
  std::fputs("sum.cpp:3:5: runtime error: signed integer overflow\n", stderr);
}
TEST_CASE("warns", "[.][loud]") {
  std::cerr << "DEPRECATED call\n";
}

TEST_CASE("pollutes", "[.][order]") {
  is_polluted = true;
}
TEST_CASE("needs it clean", "[.][order]") {
  CHECK_FALSE(is_polluted);
}

TEST_CASE("shows its seed", "[.][seed]") {
  FAIL(Catch::getCurrentContext().getConfig()->rngSeed());
}

#ifdef SKIP  // What only v3 allows.
TEST_CASE("twin", "[.][twins][one]") {}
TEST_CASE("twin", "[.][twins][other]") {
  FAIL("the other");
}
TEST_CASE("skips", "[.][skip]") {
  SKIP("no widget here");
}
#endif

int main(int argc, char** argv) {
  if (std::getenv("ZOO_DIES_AT_START")) wreck();
  const int status = Catch::Session().run(argc, argv);
  return is_polluted && std::getenv("ZOO_OBJECTS") ? 99 : status;
}
// NOLINTEND
