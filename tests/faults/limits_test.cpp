// SPDX-License-Identifier: Apache-2.0
// Input past a limit is refused by name, in 1 GB of address space and 20 s of processor time.
#include "tests/sandbox.h"

namespace assay::test {
namespace {

class Limits : public Sandbox {
 protected:
  void SetUp() override {
#ifdef __SANITIZE_ADDRESS__
    GTEST_SKIP() << "AddressSanitizer reserves terabytes of address space";
#endif
    project("matrix: {cuda: [off, on]}\nsuites:\n  all: {kind: command, run: 'true'}\n");
    commit();
    shell("truncate -s 20G huge; mkdir dist; echo x | gzip > dist/a-1.0.tar.gz");
  }

  Captured capped(const std::string& line) const {
    return capture({.argv = {"sh", "-c", "ulimit -v 1000000; ulimit -t 20; assay " + line},
                    .env = env,
                    .cwd = root()});
  }

  void expect_refused(const std::string& line, const std::string& limit) const {
    const Captured done = capped(line);
    EXPECT_EQ(done.status, 2) << line;
    EXPECT_THAT(done.err, AllOf(HasSubstr(limit), Not(HasSubstr("hint: correct it")))) << line;
  }

  static std::string repeated(const std::string& text, int times) {
    std::string all;
    while (times-- > 0) all += text;
    return all;
  }
};

TEST_F(Limits, AHugeFileIsRefusedByEveryReader) {
  expect_refused("matrix --config huge", "256 KiB");
  expect_refused("matrix --cell-from huge", "512 KiB");
  expect_refused("merge huge", "no bundle");
  shell("echo assay-bundle 1 > big.assay; truncate -s 1025M big.assay");
  expect_refused("merge big.assay", "1 GiB");
  shell("echo '<testsuite>' > big.xml; truncate -s 257M big.xml");
  for (const char* line : {"merge --junit a=huge", "merge big.xml", "triage big.xml"})
    expect_refused(line, "256 MiB");
  expect_refused("repro --from huge", "1 GiB");
  expect_refused("vote tally huge", "256 MiB");
  expect_refused("vote announce --release 1.0 --name a --template huge", "4 MiB");
  expect_refused("verify huge", "16 MiB");
  expect_refused("verify dist --keys huge", "32 MiB");
  expect_refused("verify dist --rat-excludes huge", "1 MiB");
  expect_refused("verify dist --same-as huge", "16 MiB");
  expect_refused("backports --from HEAD --to HEAD --not-backported huge", "8 MiB");
  expect_refused("pipeline jenkins --check -o huge", "1 MiB");
  shell("ln huge dist/a-1.0.tar.gz.sha512");
  expect_refused("vote call dist --staging https://example.org/ --keys https://example.org/KEYS",
                 "16 MiB");
}

TEST_F(Limits, AnEndlessStreamOrAGzipBombIsRefused) {
  expect_refused("matrix --cell-from - < /dev/zero", "512 KiB");
  expect_refused("vote tally - < /dev/zero", "256 MiB");
  expect_refused("merge - < /dev/zero", "no bundle");
  // This limit is more than the cap allows.
  EXPECT_THAT(capped("repro --from - < /dev/zero").err,
              HasSubstr("standard input: error: out of memory"));
  shell("yes | head -c 16M | gzip > part; echo assay-bundle 1 | gzip > bomb.gz");
  shell("for i in $(seq 70); do cat part; done >> bomb.gz");
  expect_refused("merge bomb.gz", "1 GiB");
  expect_refused("vote tally bomb.gz", "256 MiB");
}

TEST_F(Limits, DeepNestingAndExpansionAreRefused) {
  write("deep.yaml", "version: 1\nx-a:\n" + repeated(" [\n", 50'000));
  expect_refused("matrix --config deep.yaml", "32 deep");
  write("deep.mk", repeated("ifdef A\n", 50'000));
  expect_refused("matrix --cell-from deep.mk", "100 levels");
  write("deep.xml", repeated("<testsuite>", 100'000) + repeated("</testsuite>", 100'000));
  expect_refused("triage deep.xml", "100");

  std::string aliases = "version: 1\nx-0: &a0 [x, x]\n";
  for (int i = 1; i < 25; ++i) {
    aliases += replace_all(replace_all("x-N: &aN [*aM, *aM, *aM]\n", "N", std::to_string(i)), "M",
                           std::to_string(i - 1));
  }
  write("wide.yaml", aliases);
  expect_refused("matrix --config wide.yaml", "50000");
  write("wide.mk", "A := x\n" + repeated("A := $(A) $(A)\n", 100));
  expect_refused("matrix --cell-from wide.mk", "32 MiB");
}

TEST_F(Limits, AHugeFileOfResultsFailsItsTestAndNotTheRun) {
  fs::remove(root() / "huge");
  project(R"(suites:
  all:
    kind: command
    run: truncate -s 20G ${{ test.tmp }}/all.xml
    results: {junit: "${{ test.tmp }}/all.xml"}
)");
  const Captured done = capped("run");

  EXPECT_EQ(done.status, 1) << done.err;
  EXPECT_THAT(done.out, HasSubstr("256 MiB"));
}

}  // namespace
}  // namespace assay::test
