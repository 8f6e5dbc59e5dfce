// SPDX-License-Identifier: Apache-2.0
// Folders and accounts that are not as a developer has them.
#include "tests/candidate/release_sandbox.h"

namespace assay::test {
namespace {

using OddPlaces = ReleaseSandbox;

TEST_F(OddPlaces, WithNoHomeAndAccentsEverywhereACandidateIsValidated) {
  cut();
  const fs::path desk = outside() / "Büro d'été (1)";
  fs::create_directories(desk / "tmp é");
  fs::copy(dist(), desk / "candidat n°1");
  fs::copy(keys(), desk / "clés");
  env = {{"PATH", env["PATH"]}, {"OUTSIDE", desk}, {"TMPDIR", desk / "tmp é"}};
  const Answer answer = ask({"validate", "-C", desk, "candidat n°1", "--keys", "clés", "--repo",
                             root(), "--state-dir", "état ü", "-o", "réponse.txt"});

  EXPECT_EQ(answer.text("/vote/suggested"), "+1");
  EXPECT_THAT(read_file(desk / "réponse.txt"), StartsWith("+1\n"));
  EXPECT_TRUE(fs::is_empty(desk / "tmp é"));
}

TEST_F(OddPlaces, WithNoHomeAndAccentsEverywhereACrashIsTracedAndReproduced) {
  const fs::path home = outside() / "projet d'été ü";
  write("crash é.c", "int main(void) {\n  return *(volatile int*)0;\n}\n");
  write(
      "CMakeLists.txt",
      "cmake_minimum_required(VERSION 3.20)\nproject(p C)\nadd_executable(crash \"crash é.c\")\n");
  project(
      "build: {system: cmake, define: {CMAKE_BUILD_TYPE: Debug}}\n"
      "suites:\n  crash: {kind: command, run: '${{ build.dir }}/crash'}\n");
  commit();
  fs::copy(root(), home, fs::copy_options::recursive);
  env = {{"PATH", env["PATH"]}};
  const Answer run = ask({"run", "-C", home});
  write_file(home / "crash é.c", "int main(void) {}\n");

  EXPECT_EQ(run.text("/failures/0/frames/0/file"), "crash é.c");
  EXPECT_EQ(ask({"repro", "-C", home, run.text("/failures/0/id")}).text("/repro/finding"),
            "same_failure");
}

TEST_F(OddPlaces, WithNoPathTheUsualProgramsAreFound) {
  project("suites:\n  all: {kind: command, run: 'true'}\n");

  EXPECT_EQ(capture({.argv = {program_dir() / "assay", "run"}, .cwd = root()}).status, 0);
}

TEST_F(OddPlaces, AMissingTemporaryFolderIsNamed) {
  cut();
  env["TMPDIR"] = outside() / "missing";

  EXPECT_THAT(verify().text("/error/cause"), HasSubstr("TMPDIR"));
}

TEST_F(OddPlaces, AnotherUsersRepositoryIsNamedWithTheWayToTrustIt) {
  if (geteuid() != 0) GTEST_SKIP() << "giving a folder away needs root";
  commit();
  shell("chown -R 65534 .");
  const Strings arguments = {"backports", "--from", "HEAD", "--to", "HEAD"};

  EXPECT_THAT(assay(arguments).err,
              AllOf(HasSubstr("another user"), HasSubstr("safe.directory DIR")));
  shell(R"(git config --global --add safe.directory "$PWD")");
  EXPECT_EQ(assay(arguments).status, 0);
}

class ReadOnly : public Sandbox {
 protected:
  void SetUp() override {
    project("suites:\n  all: {kind: command, run: 'true'}\n");
    if (capture({.argv = {"unshare", "-rm", "mount", "--bind", root(), root()}, .env = env})
            .status != 0)
      GTEST_SKIP() << "a read-only mount needs user namespaces";
  }

  /// Permissions would not stop root.
  Captured in_read_only_project(const std::string& line) const {
    return capture({.argv = {"unshare", "-rm", "sh", "-c",
                             R"(mount --bind -o ro "$0" "$0" && cd "$0" && )" + line, root()},
                    .env = env});
  }
};

TEST_F(ReadOnly, AProjectIsRefusedWithTheWayOutWhichWorks) {
  const Captured refused = in_read_only_project("assay run");

  EXPECT_EQ(refused.status, 3);
  EXPECT_THAT(refused.err,
              AllOf(HasSubstr(".assay"), HasSubstr("Read-only"), HasSubstr("--state-dir")));
  EXPECT_EQ(in_read_only_project("assay run --state-dir ../state").status, 0);
}

TEST_F(ReadOnly, StoredRunsCanStillBeShown) {
  const std::string id = ask({"run"}).text("/run");
  const Captured shown = in_read_only_project("assay show --json && assay report --format html");

  EXPECT_EQ(shown.status, 0) << shown.err;
  EXPECT_THAT(shown.out, HasSubstr(id));
}

}  // namespace
}  // namespace assay::test
