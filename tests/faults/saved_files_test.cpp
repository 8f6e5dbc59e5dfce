// SPDX-License-Identifier: Apache-2.0
// Every reader gives the same answer for a file, however it was saved.
#include "tests/candidate/release_sandbox.h"

namespace assay::test {
namespace {

class SavedFiles : public ReleaseSandbox {
 protected:
  /// `line` reads the file, and prints `expected` among the rest.
  void expect_alike(const fs::path& file, const std::string& line, const std::string& expected) {
    const Environment ways = {
        {"as it is", "cat"},
        {"with a BOM", R"(printf '\357\273\277'; cat)"},
        {"with CRLF", R"(sed 's/$/\r/')"},
        {"with CR", R"(tr '\n' '\r')"},
        {"by PowerShell", R"(printf '\377\376'; sed 's/$/\r/' | iconv -f UTF-8 -t UTF-16LE)"},
        {"in big-endian UTF-16", R"(printf '\376\377'; iconv -f UTF-8 -t UTF-16BE)"},
        {"with trailing blanks", R"(sed '/./s/$/  /'; printf '\n\n')"},
        {"with a blank after every line", R"(sed 's/$/ /')"}};
    const std::string path = shell_quote((root() / file).native());
    shell("cp " + path + " ../clean");
    for (const auto& [way, filter] : ways) {
      shell(join({"(", filter, ") < ../clean >", path}, " "));
      EXPECT_THAT(shell("{ " + line + "; } 2>&1 || true"), HasSubstr(expected))
          << file << " " << way;
    }
    shell("cp ../clean " + path);
  }
};

TEST_F(SavedFiles, OfAProject) {
  project(
      "matrix: {cuda: [off, on]}\nx-a: &a {kind: command, run: 'true'}\nsuites:\n  é:\n    <<: "
      "*a\n");
  expect_alike("assay.yaml", "assay run --dry-run --json", "\"é\"");
  write("config.mk", "# é\nUSE_CUDA = 1\n");
  expect_alike("config.mk", "assay matrix --cell-from config.mk", "gives cuda=on");
  write("CMakeLists.txt",
        "# é\nproject(a)\noption(A_BUILD_TESTS \"\" OFF)\nenable_testing()\nadd_test(NAME a "
        "COMMAND a)\n");
  expect_alike("CMakeLists.txt", "assay init -o -", "A_BUILD_TESTS");
  shell("assay pipeline jenkins; sed -i '/BEGIN own steps/a // mine é' Jenkinsfile");
  expect_alike("Jenkinsfile", "assay pipeline jenkins -o -", "// mine é");
  commit();
  shell(
      "git branch old; git commit -q --allow-empty -m 'Fix it'; echo \"$(git rev-parse HEAD) "
      "später\" > left");
  expect_alike("left", "assay backports --from HEAD --to old --not-backported left --json",
               "später\"");
}

TEST_F(SavedFiles, OfResults) {
  write("log", "[ RUN      ] A.b\na.cpp:3: Failure\ntrès faux\n[  FAILED  ] A.b (0 ms)\n");
  expect_alike("log", "assay triage log --json", R"("test": "A.b")");
  write("a.xml", "<testsuite>\n<testcase name='é'><failure/></testcase>\n</testsuite>\n");
  expect_alike("a.xml", "assay triage a.xml --json", "\"test\": \"é\"");
  expect_alike("a.xml", "assay merge a.xml", "1 failed");
  write("a.assay", read_file(source_root() / "tests/formats/1/run.assay"));
  expect_alike("a.assay", "assay merge a.assay", "until the café opens");
  write("names", "one\nté\n");
  write("speed.json",
        "{\"benchmarks\":\n[{\"name\": \"é\", \"real_time\": 1, \"time_unit\": \"s\"}]}\n");
  project(R"(suites:
  listed: {kind: command, list: cat names, run: "true ${{ test.name }}"}
  speed: {kind: benchmark, shell: "cat speed.json > ${{ test.tmp }}/a", results: {json: "${{ test.tmp }}/a"}}
)");
  expect_alike("names", "assay run --test té", "1 passed");
  expect_alike("speed.json", "assay run --test é", "1 passed");
}

TEST_F(SavedFiles, OfACandidate) {
  write("src/bare.c", std::string(200, 'x') + "\n\n\nint a;\n");
  cut();
  write("../excludes", "# é\nbare.c\n");
  const std::string verify =
      R"(assay verify "$DIST" --keys "$KEYS" --policy asf --rat-excludes ../excludes; echo "exit $?")";
  expect_alike(keys(), verify, "exit 0");
  expect_alike(env["ARCHIVE"] + ".sha512", verify, "exit 0");
  expect_alike(env["ARCHIVE"] + ".asc", verify, "exit 0");
  expect_alike("../excludes", verify, "exit 0");
  shell(
      R"(assay vote call "$DIST" --staging https://example.org/ --keys https://example.org/KEYS -o ../call.txt)");
  expect_alike("../call.txt", replace_all(verify, ";", " --same-as ../call.txt;"), "exit 0");
}

TEST_F(SavedFiles, OfAVote) {
  const std::string start =
      "From x Mon Mar  4 09:00:00 2024\nDate: Mon, 4 Mar 2024 09:00:00 +0000\n";
  std::string thread =
      start + "From: a@example.org\nSubject: [VOTE] Release foo 1.0\n\nPlease vote.\n\n";
  for (const char* voter : {"a", "b", "c"})
    thread += join(
        {start, "From: ", voter, "@example.org\nSubject: Re: [VOTE] Release foo 1.0\n\n+1\n\n"},
        "");
  write("vote.mbox", thread);
  write("PMC", "A@Example.org\nB é <b@example.org>\nc@example.org\n");
  write("form", "SUBJECT: Voilà ${{ title }}\n\nAt ${{ download }}\n");
  const std::string announce =
      "assay vote announce vote.mbox --roster PMC --template form --download https://example.org/";
  for (const char* file : {"vote.mbox", "PMC", "form"})
    expect_alike(file, announce, "Subject: Voilà demo 1.0\n");
}

}  // namespace
}  // namespace assay::test
