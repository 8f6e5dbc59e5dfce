// SPDX-License-Identifier: Apache-2.0
#include "tests/sandbox.h"

namespace assay::test {
namespace {

/// `assay init && assay run`, untouched, on sources that Debian's packages install.
class InitProjects : public Sandbox {
 protected:
  InitProjects() { env = merged(current_environment(), {{"PATH", env["PATH"]}}); }

  Answer init_and_run(const fs::path& source, const std::string& folder = "") const {
    fs::copy(source, root() / folder, fs::copy_options::recursive);
    shell("assay init");
    return ask({"run"});
  }
};

TEST_F(InitProjects, GoogleTestRunsItsOwnTests) {
  const fs::path source = "/usr/src/googletest";
  if (!fs::exists(source)) GTEST_SKIP() << "Debian's googletest is not installed";
  const Answer run = init_and_run(source);

  EXPECT_EQ(run.status, 0) << run.log;
  EXPECT_THAT(run.outcomes(), testing::IsSupersetOf({Pair("gtest_unittest", "passed"),
                                                     Pair("gmock-actions_test", "passed")}));
}

TEST_F(InitProjects, PyflakesRunsItsTests) {
  const fs::path source = "/usr/lib/python3/dist-packages/pyflakes";
  if (!fs::exists(source / "test") || !find_program("pytest", env["PATH"])) {
    GTEST_SKIP() << "Debian's python3-pyflakes or pytest is not installed";
  }
  const Answer run = init_and_run(source, "pyflakes");

  EXPECT_GT(run.json["counts"]["passed"], 600) << run.log;
}

}  // namespace
}  // namespace assay::test
