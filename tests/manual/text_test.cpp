// SPDX-License-Identifier: Apache-2.0
// What can be told of the manual without running its commands.
#include <set>

#include "cli/commands.h"
#include "cli/reference/description.h"
#include "support/errors.h"
#include "support/regex.h"
#include "tests/manual/pages.h"
#include "tests/sandbox.h"

namespace assay::test {
namespace {

class Manual : public Sandbox {
 protected:
  /// Empty if assay takes the flags of a line that starts with its name.
  std::string complaint_about(const std::string& line) const {
    const std::string text =
        shell("set -f; printf '%s\\n' " + Regex(" (>|#|&&).*").replace(line, ""));
    const auto lines = split_lines(text);
    const Strings words(lines.begin(), lines.end());
    std::vector<const char*> argv;
    argv.reserve(words.size());
    for (const auto& word : words) argv.push_back(word.c_str());
    try {
      cli::Options options;
      cli::parse_flags(static_cast<int>(argv.size()), argv.data(), options, cli::add_commands);
      return {};
    } catch (const UserError& error) {
      return error.what();
    }
  }

  void expect_example(const cli::CommandDescription& command) const {
    Strings arguments = command.words;
    arguments.emplace_back("--help");
    EXPECT_THAT(assay(arguments).out, HasSubstr("Example:\n  assay " + join(command.words, " ")));
    EXPECT_EQ(complaint_about(command.example), "") << command.example;
    for (const auto& below : command.commands) expect_example(below);
  }
};

std::set<std::string> anchors_of(const fs::path& page) {
  static const Regex punctuation(R"(^#+ |[^\w -])");
  const std::string text = read_file(page);
  std::set<std::string> anchors = {""};
  for (const auto line : split_lines(text)) {
    if (line.starts_with('#'))
      anchors.insert(replace_all(punctuation.replace(to_lower(line), ""), " ", "-"));
  }
  return anchors;
}

TEST_F(Manual, EveryHelpHasAnExampleThatAssayTakes) {
  expect_example(cli::describe_program(cli::add_commands));
}

TEST_F(Manual, HelpIsFoundTheUsualWays) {
  EXPECT_EQ(assay({"help", "vote", "call"}).out, assay({"vote", "call", "--help"}).out);
  EXPECT_EQ(ask({"run", "--sede", "1"}).text("/error/hint"), "did you mean '--seed'?");
  EXPECT_EQ(shell("assay vote call --print-template -o form; head -c 8 form"), "Subject:");
}

TEST_F(Manual, AssayTakesTheFlagsOfTheCommandsThatAreNotRun) {
  EXPECT_NE(complaint_about("assay run --no-such-flag"), "");
  for (const auto& page : page_names()) {
    for (const auto& block : code_blocks(page)) {
      for (const auto& line : block.lines) {
        const bool is_typed = line.starts_with("$ assay ");
        if (!is_typed && !(block.is_excused && line.starts_with("assay "))) continue;
        EXPECT_EQ(complaint_about(line.substr(is_typed ? 2 : 0)), "") << page << ": " << line;
      }
    }
  }
}

TEST_F(Manual, ThePageOfCommandsIsUpToDate) {
  EXPECT_EQ(read_file(source_root() / "docs/commands.md"),
            read_file(program_dir() / "../reference/commands.md"))
      << "run ./dev reference";
}

TEST_F(Manual, AssayTakesEveryWholeProjectFile) {
  int files = 0;
  for (const auto& page : page_names()) {
    for (const auto& block : code_blocks(page)) {
      if (block.language != "yaml" || block.lines.at(0) != "version: 1") continue;
      write("assay.yaml", join(block.lines, "\n"));
      EXPECT_EQ(assay({"matrix"}).status, 0) << page;
      ++files;
    }
  }
  EXPECT_GT(files, 3);
}

TEST_F(Manual, EveryLinkLeadsToAPageAndAHeading) {
  const Regex link(R"(\]\(([^):#]*)#?([^):]*)\))");
  for (const auto& name : page_names()) {
    const fs::path page = source_root() / name;
    const std::string whole = read_file(page);
    std::string_view text = whole;
    while (const auto match = link.first(text)) {
      const fs::path target = (*match)[1].empty() ? page : page.parent_path() / (*match)[1];
      EXPECT_TRUE(fs::exists(target) && (target.extension() != ".md" ||
                                         anchors_of(target).contains(std::string((*match)[2]))))
          << name << ": " << (*match)[0];
      text = {(*match)[0].end(), text.end()};
    }
  }
}

}  // namespace
}  // namespace assay::test
