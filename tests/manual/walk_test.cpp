// Runs each `sh` block of the manual, page by page, in a project that has what the pages speak of.
#include <set>

#include "support/regex.h"
#include "tests/candidate/release_sandbox.h"
#include "tests/manual/pages.h"
#include "tests/web_server.h"

namespace assay::test {
namespace {

std::vector<CodeBlock> blocks_to_run(const std::string& page) {
  auto blocks = code_blocks(page);
  std::erase_if(blocks,
                [](const auto& block) { return block.language != "sh" || block.is_excused; });
  return blocks;
}

Strings pages_with_commands() {
  Strings pages = page_names();
  std::erase_if(pages, [](const auto& page) { return blocks_to_run(page).empty(); });
  return pages;
}

/// In the project `foo`, Conv.Padded fails with onednn=on since the commit after v1.1.0.
class Walk : public ReleaseSandbox, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    if (GetParam().starts_with("docs/oprt") && !fs::exists(program_dir() / "oprt"))
      GTEST_SKIP() << "oprt is not built";
    env["GITHUB_STEP_SUMMARY"] = outside() / "summary";
    write_project();
    tag("v1.1.0");
    shell("git branch v1.x; git remote add origin .");
    write("t/Conv.Padded", header + "test $ONEDNN = off || { echo wrong sum; false; }\n");
    commit();
    shell("git fetch -q origin; assay run --plan full > console.log 2>&1 || true");
    failure = ask({"show"}).text("/failures/0/id");
    shell("assay export -o run.assay; mkdir results; cp .assay/reports/latest/junit.xml results");
    shell("gzip -k console.log; xz -k console.log; cp \"$KEYS\" KEYS");
    stage_candidate();
  }

  void write_project() const {
    write(".gitignore", "/*.*\n!/assay.yaml\n/KEYS\n/PMC\n/dist\n/packs\n/results\n");
    shell("git init -q -b main; git add -f .gitignore CMakeLists.txt");
    write("t/Conv.Padded", header + "true\n");
    for (int i = 0; i < 6; ++i) write("t/Pool." + std::to_string(i), header + "true\n");
    write("../speed.json", R"({"benchmarks": [{"name": "a", "real_time": 2, "time_unit": "us"}]})");
    write("assay.yaml", header + R"(version: 1
name: foo
matrix: {onednn: [off, on], cuda: [off, on], exclude: {onednn: on, cuda: on}}
env: {ONEDNN: "${{ matrix.onednn }}"}
seeds: {module: FOO_SEED}
build: {system: script, run: "true"}
suites:
  unit: {kind: command, each: t/*, run: "sh ${{ test.path }}"}
  speed: {kind: benchmark, run: "cat ${{ env.OUTSIDE }}/speed.json"}
plans: {quick: {cells: {onednn: off, cuda: off}}, full: {}}
)");
  }

  /// Before the pages cut their own, there is one on the server, with a vote on it that has passed.
  void stage_candidate() const {
    shell(
        R"(git tag 1.2.0.rc0; assay candidate 1.2.0.rc0 -o ../www/foo/1.2.0-rc0; cp KEYS ../www/foo)");
    shell(localised(
        "assay vote call ../www/foo/1.2.0-rc0 --staging https://dist.example.org/foo/1.2.0-rc0/ "
        "--keys https://dist.example.org/foo/KEYS --from a@example.org -o vote.eml"));
    shell("cp -r ../www/foo/1.2.0-rc0 ../www/foo/1.2.0; mkdir ../src; git clone -q . ../src/foo");
    const auto mail = [](const std::string& sender, const std::string& start,
                         const std::string& text) {
      return "From x Mon Mar  4 09:00:00 2024\nFrom: " + sender +
             "@example.org\nDate: Mon, 4 Mar 2024 09:00:00 +0000\nSubject: " + start +
             "[VOTE] Release foo 1.2.0 RC0\n\n" + text + "\n\n";
    };
    std::string thread = mail("a", "", "Please vote.");
    for (const char* voter : {"a", "b", "c"}) thread += mail(voter, "Re: ", "+1");
    write("vote.mbox", thread);
    write("PMC", "a@example.org\nb@example.org\nc@example.org\n");
  }

  /// A line must exit with 0, unless its comment says "exit N".
  void run(const CodeBlock& block) const {
    static const Regex stated(R"(# .*\bexit (\d)\b)");
    fs::path folder = root();
    std::string id = failure;
    for (const std::string& line : block.lines) {
      if (line.starts_with("cd examples/")) {
        folder = copy_of(split(line, ' ').at(1));
        continue;
      }
      const Captured done =
          capture({.argv = {"sh", "-c", localised(line, id)}, .env = env, .cwd = folder});
      const auto code = stated.first(line);
      EXPECT_EQ(std::to_string(done.status), code ? (*code)[1] : "0") << line << "\n"
                                                                      << done.out << done.err;
      if (folder != root()) id = ask({"show", "-C", folder}).text("/failures/0/id");
    }
  }

  fs::path copy_of(const fs::path& example) const {
    fs::create_directories(outside() / example);
    for (const auto& entry : fs::directory_iterator(source_root() / example)) {
      if (entry.is_regular_file()) fs::copy(entry.path(), outside() / example);
    }
    return outside() / example;
  }

  /// With this world's id and addresses in place of the manual's.
  std::string localised(const std::string& line, const std::string& failure_id = "") const {
    static const Regex id(R"(\b(ID|3f9a1c2e)\b)");
    return id.replace(replace_all(line, "https://dist.example.org/", server.url()), failure_id);
  }

  const std::string header = "# SPDX-License-Identifier: Apache-2.0\n";
  const WebServer server{outside() / "www"};
  std::string failure;
};

TEST_P(Walk, EachCommandRunsAndExitsAsThePageSays) {
  for (const auto& block : blocks_to_run(GetParam())) run(block);
}

class JsonPage : public Walk {};

/// Below these, the keys are the user's own words.
void add_keys(const Json& json, std::set<std::string>& keys) {
  static const Strings free_maps = {"values",    "seeds", "only_with",   "explanations",
                                    "toolchain", "tools", "environment", "settings",
                                    "binding",   "other"};
  if (!json.is_structured()) return;
  for (const auto& item : json.items()) {
    if (json.is_object()) keys.insert(item.key());
    if (!contains(free_maps, item.key())) add_keys(item.value(), keys);
  }
}

TEST_P(JsonPage, NamesEveryKeyThatTheCommandsGive) {
  const std::string page = read_file(source_root() / GetParam());
  for (const char* line : {"init -o -",
                           "matrix",
                           "run --dry-run",
                           "run --list",
                           "show",
                           "repro ID",
                           "repro ID --print",
                           "flaky ID -n 3",
                           "isolate ID",
                           "bisect ID --good v1.1.0",
                           "diagnose --offline",
                           "triage console.log",
                           "run --against v1.1.0",
                           "compare main",
                           "export -o a.assay",
                           "merge a.assay",
                           "report --format vote",
                           "pipeline jenkins -o -",
                           "pipeline tasks",
                           "backports --from main --to v1.x",
                           "candidate 1.2.0.rc0",
                           "verify vote.eml",
                           "validate vote.eml",
                           "vote tally vote.mbox --roster PMC",
                           "vote cancel vote.mbox",
                           "clean --keep-runs 1",
                           "show nothing"}) {
    const std::string words = localised(line, failure);
    const auto parts = split(words, ' ');
    const Answer answer = ask({parts.begin(), parts.end()});
    EXPECT_EQ(answer.json.contains("error"), words == "show nothing") << line << answer.log;
    std::set<std::string> keys;
    add_keys(answer.json, keys);
    std::erase_if(keys,
                  [&](const auto& key) { return Regex("[`\"]" + key + "[`\"]").found_in(page); });
    EXPECT_THAT(keys, IsEmpty()) << line;
  }
}

INSTANTIATE_TEST_SUITE_P(Page, JsonPage, testing::Values("docs/json.md"));

INSTANTIATE_TEST_SUITE_P(Pages, Walk, testing::ValuesIn(pages_with_commands()),
                         [](const testing::TestParamInfo<std::string>& info) {
                           return Regex(R"(\W)").replace(fs::path(info.param).stem(), "_");
                         });

}  // namespace
}  // namespace assay::test
