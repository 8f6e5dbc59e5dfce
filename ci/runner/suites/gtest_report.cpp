// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/suites/gtest_report.h"

#include <pugixml.hpp>

namespace assay::ci {
namespace {

struct Check {
  std::string file;
  int line = 0;
  std::string text;
};

/// The message is "FILE:LINE\nTEXT", or "unknown file\nTEXT".
Check read_check(const pugi::xml_node& node) {
  static const Regex located(R"(\A(?:(.*):(\d+)|unknown file)\n?((?s).*))");
  const std::string whole =
      node.text().empty() ? node.attribute("message").value() : node.text().get();
  const auto match = located.first(whole);
  if (!match) return {.text = whole};
  return {.file = std::string((*match)[1]),
          .line = parse_integer<int>((*match)[2]).value_or(0),
          .text = std::string((*match)[3])};
}

Observation read_test(const std::string& suite, const pugi::xml_node& node) {
  Observation test{.test = suite + "." + node.attribute("name").value()};
  for (const auto& failure : node.children("failure")) {
    test.outcome = Outcome::failed;
    const Check check = read_check(failure);
    add_failed_check(test, check.file, check.line, check.text);
  }
  if (test.outcome == Outcome::failed) return test;
  // When a global environment skips or fails, tests read "completed" but are dated at the epoch.
  if (std::string_view(node.attribute("timestamp").value()).starts_with("19") ||
      std::string_view(node.attribute("status").value()) == "notrun") {
    test.outcome = Outcome::not_run;
  } else if (std::string_view(node.attribute("result").value()) == "skipped") {
    test.outcome = Outcome::skipped;
    test.message = trim(read_check(node.child("skipped")).text);
  }
  return test;
}

}  // namespace

std::optional<std::vector<Observation>> read_gtest_report(const fs::path& path) {
  pugi::xml_document document;
  if (!document.load_file(path.c_str()) || !document.child("testsuites")) return std::nullopt;
  std::vector<Observation> tests;
  for (const auto& suite : document.child("testsuites").children("testsuite")) {
    const std::string name = suite.attribute("name").value();
    for (const auto& test : suite.children("testcase")) {
      tests.push_back(read_test(name, test));
      if (*test.attribute("name").value() == '\0') tests.back().test.clear();
    }
  }
  return tests;
}

std::optional<Strings> read_gtest_listing(const fs::path& path) {
  pugi::xml_document document;
  if (!document.load_file(path.c_str()) || !document.child("testsuites")) return std::nullopt;
  Strings tests;
  for (const auto& suite : document.child("testsuites").children("testsuite")) {
    const std::string prefix = std::string(suite.attribute("name").value()) + ".";
    for (const auto& test : suite.children("testcase"))
      tests.push_back(prefix + test.attribute("name").value());
  }
  return tests;
}

void add_failed_check(Observation& test, const std::string& file, int line, std::string_view text) {
  constexpr std::size_t longest_message = std::size_t{64} * 1024;
  text = trim(text);
  // FAIL() and ADD_FAILURE() put this word before the author's own.
  if (text.starts_with("Failed\n")) text.remove_prefix(7);
  if (test.message.empty()) {
    if (!file.empty()) test.frames = {{.file = file, .line = line}};
    test.message = text.substr(0, longest_message);
  } else if (test.message.size() + text.size() < longest_message) {
    test.message.append("\n\n");
    if (!file.empty()) test.message.append(file + ":" + std::to_string(line) + ": ");
    test.message.append(text);
  }
}

void quote_failed_check(Observation& seen) {
  static const Regex check(
      R"(^(?:(.*):(\d+)|unknown file): Failure\n((?s).*?)\n(?:\[  FAILED  \]|\[  SKIPPED \]|\[ RUN      \]|\[-{10}\]|.*: Failure$))");
  const auto match = check.first(seen.output);
  if (!match) return;
  seen.message.clear();
  add_failed_check(seen, std::string((*match)[1]), parse_integer<int>((*match)[2]).value_or(0),
                   (*match)[3]);
  seen.status_only = false;
}

}  // namespace assay::ci
