// SPDX-License-Identifier: Apache-2.0
#include "tests/sandbox.h"

namespace assay::test {
namespace {

class RealProjects : public Sandbox {
 protected:
  /// These builds are large enough to be worth the user's own compiler cache and CUDA Toolkit.
  RealProjects() { env = merged(current_environment(), {{"PATH", env["PATH"]}}); }

  void copy_oprt() const {
    fs::copy(source_root() / "runtime", root() / "runtime", fs::copy_options::recursive);
    fs::copy(source_root() / "assay.yaml", root());
    commit();
  }
};

TEST_F(RealProjects, GoogleTestsSamplesPassAcrossTwoAxes) {
  if (!fs::exists("/usr/src/googletest")) GTEST_SKIP() << "Debian's googletest is not installed";
  copy_example("googletest-samples");
  const Answer run = ask({"run", "--strict"});

  EXPECT_EQ(run.status, 0) << run.log;
  EXPECT_EQ(run.json["cells"].size(), 4U);
  EXPECT_GT(run.json["counts"]["passed"], 4 * 50);
  EXPECT_EQ(run.result("sample9_unittest/CustomOutputTest.Fails")["expected_failure"], true);
}

TEST_F(RealProjects, GoogleTestsOwnTestsGetCtestsVerdicts) {
  if (!fs::exists("/usr/src/googletest")) GTEST_SKIP() << "Debian's googletest is not installed";
  project(R"(build:
  system: cmake
  source: /usr/src/googletest
  define: {gtest_build_tests: on, gmock_build_tests: on}
suites:
  all: {kind: ctest}
)");
  env["PYTHONDONTWRITEBYTECODE"] = "1";
  const Answer run = ask({"run"});

  EXPECT_GT(run.outcomes().size(), 60U);
  EXPECT_EQ(run.outcomes(), ctests_outcomes());
}

TEST_F(RealProjects, OprtsFullPlanPassesAndASecondRunRebuildsNothing) {
  copy_oprt();
  const Answer first = ask({"run", "--plan", "full"});
  const Answer second = ask({"run", "--plan", "full"});

  EXPECT_EQ(first.text("/vote/suggested"), "+1") << first.log;
  EXPECT_EQ(first.text("/warnings"), "[]");
  ASSERT_EQ(second.json["cells"].size(), 12U);
  for (const auto& cell : second.json["cells"]) {
    const std::string status = cell["builds"][0]["status"];
    EXPECT_TRUE(status == "reused" || (status == "unavailable" && cell["values"]["cuda"] == "on"))
        << cell;
  }
}

}  // namespace
}  // namespace assay::test
