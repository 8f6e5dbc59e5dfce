// SPDX-License-Identifier: Apache-2.0
#include "ci/triage/junit.h"

#include <algorithm>
#include <array>
#include <pugixml.hpp>
#include <unordered_map>
#include <utility>

#include "ci/triage/xml_file.h"
#include "support/encoding.h"
#include "support/regex.h"

namespace assay::ci {
namespace {

constexpr int deepest_nesting = 100;
constexpr std::size_t longest_message = 4000;

std::string attribute(pugi::xml_node node, const char* name) {
  return printable(trim(node.attribute(name).value()));
}

/// Text and CDATA may alternate.
std::string text_of(pugi::xml_node node) {
  std::string text;
  for (const auto part : node.children()) text += part.value();
  return printable(trim(text));
}

void add_line(std::string& text, std::string_view more) {
  if (more.empty()) return;
  text += more;
  if (!more.ends_with('\n')) text += '\n';
}

std::string printed_in(pugi::xml_node node) {
  std::string printed;
  for (const char* stream : {"system-out", "system-err"}) {
    for (const auto part : node.children(stream)) add_line(printed, text_of(part));
  }
  return printed;
}

bool is_one_of(pugi::xml_node node, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, node.name()) != names.end();
}

/// Surefire divides thousands with commas, and some locales write a decimal comma.
Duration duration_of(pugi::xml_node test) {
  const std::string time = attribute(test, "time");
  const std::string plain = replace_all(time, ",", contains(time, ".") ? "" : ".");
  const std::string_view digits = plain;
  double seconds = 0;
  std::from_chars(digits.begin(), digits.end(), seconds);
  constexpr double year = 365.0 * 24 * 3600;
  const bool is_sane = seconds > 0 && seconds < year;
  return std::chrono::round<Duration>(std::chrono::duration<double>(is_sane ? seconds : 0));
}

std::string details_of(pugi::xml_node fault) {
  std::string details;
  add_line(details, text_of(fault));
  add_line(details, text_of(fault.child("stackTrace")));
  return details + printed_in(fault);
}

std::string message_of(pugi::xml_node fault) {
  static const Regex place_alone(R"(\A(\S+:\d+|unknown file)\n)");  // GoogleTest's first line.
  static const Regex heading_alone(R"(\AFAILED:\s+)");              // Catch2's.
  std::string message = attribute(fault, "message");
  if (message.empty()) message = heading_alone.replace(text_of(fault), "");
  if (message.empty()) message = attribute(fault, "type");
  return place_alone.replace(shorten(message, longest_message), R"(\1: )");
}

/// Takes in the failures and errors directly under `node`, those of reruns too.
void read_faults(pugi::xml_node node, JunitCase& test) {
  for (const auto fault : node.children()) {
    const bool is_flake = is_one_of(fault, {"flakyFailure", "flakyError"});
    if (!is_flake && !is_one_of(fault, {"failure", "error", "rerunFailure", "rerunError"}))
      continue;
    const Outcome outcome = is_flake ? Outcome::flaky : Outcome::failed;
    if (test.outcome != Outcome::failed && test.outcome != outcome) {
      test.outcome = outcome;
      test.message = message_of(fault);
    }
    test.is_error = test.is_error || is_one_of(fault, {"error", "rerunError"});
    test.output += details_of(fault);
  }
}

/// For a test with no failure or error of its own.
void read_status(pugi::xml_node node, JunitCase& test) {
  const std::string status = to_lower(attribute(node, "status"));
  const std::string result = attribute(node, "result");
  const auto skipped = node.child("skipped");
  test.message = message_of(skipped);
  if (contains(Strings{"fail", "failed", "failure", "error"}, status)) {
    test.outcome = Outcome::failed;
    test.is_error = status == "error";
  } else if (status == "disabled" || result == "suppressed") {
    test.outcome = Outcome::skipped;
    if (test.message.empty()) test.message = "disabled";
  } else if (status == "notrun" && !test.message.starts_with("SKIP_")) {
    // CTest also writes <skipped> for a test that it could not start.
    test.outcome = Outcome::not_run;
    if (test.message.empty()) test.message = "its runner did not run it";
  } else if (!skipped.empty() || status == "skipped" || result == "skipped") {
    test.outcome = Outcome::skipped;
  }
}

std::string name_of_suite(pugi::xml_node suite) {
  const std::string name = attribute(suite, "name");
  return name.empty() ? "(unnamed)" : name;
}

JunitCase read_case(pugi::xml_node node) {
  JunitCase test{.class_name = attribute(node, "classname"),
                 .name = attribute(node, "name"),
                 .duration = duration_of(node)};
  if (test.class_name.empty()) test.class_name = attribute(node, "class");
  if (test.name.empty()) test.name = std::exchange(test.class_name, "");
  if (test.name.empty()) test.name = name_of_suite(node.parent());
  if (test.class_name == test.name) test.class_name.clear();

  // Catch2 records the failures that it forgives, beside this mark.
  if (attribute(node.child("skipped"), "message") != "TEST_CASE tagged with !mayfail") {
    read_faults(node, test);
  }
  if (test.outcome == Outcome::passed) read_status(node, test);
  test.output += printed_in(node);
  // Bazel keeps the log of its one test on the suite.
  if (node.previous_sibling("testcase").empty() && node.next_sibling("testcase").empty()) {
    test.output += printed_in(node.parent());
  }
  if (test.outcome == Outcome::failed && test.message.empty()) {
    test.message = "failed, and the JUnit file gives no message";
  }
  return test;
}

std::ptrdiff_t badness(Outcome outcome) {
  constexpr std::array order = {Outcome::passed, Outcome::skipped, Outcome::not_run, Outcome::flaky,
                                Outcome::failed};
  return std::ranges::find(order, outcome) - order.begin();
}

class JunitReader {
 public:
  explicit JunitReader(const XmlFile& file) : file_(file) {}

  /// `depth` counts from 1.
  void read_suite(pugi::xml_node suite, int depth) {
    if (depth > deepest_nesting) {
      file_.refuse(suite,
                   "elements are nested more than " + std::to_string(deepest_nesting) + " deep");
    }
    const std::size_t faults_before = faults_;
    for (const auto child : suite.children()) {
      if (is_one_of(child, {"testcase"})) {
        add(read_case(child));
      } else if (child.type() == pugi::node_element) {
        read_suite(child, depth + 1);
      }
    }
    if (!is_one_of(suite, {"testsuite", "testsuites"})) return;
    JunitCase own{.name = name_of_suite(suite)};
    read_faults(suite, own);
    const bool counts_faults =
        suite.attribute("failures").as_llong() > 0 || suite.attribute("errors").as_llong() > 0;
    if (own.outcome == Outcome::passed && (!counts_faults || faults_ > faults_before)) return;
    own.outcome = Outcome::failed;
    own.is_error = true;
    if (own.message.empty())
      own.message = "the suite reports a failure, but none of its tests does";
    own.output += printed_in(suite);
    add(std::move(own));
  }

  std::vector<JunitCase> take() { return std::move(tests_); }

 private:
  void add(JunitCase test) {
    if (test.outcome == Outcome::failed || test.outcome == Outcome::flaky) ++faults_;
    const auto [entry, is_new] = positions_.try_emplace(test.full_name(), tests_.size());
    if (is_new) {
      tests_.push_back(std::move(test));
      return;
    }
    JunitCase& kept = tests_[entry->second];
    if (badness(test.outcome) > badness(kept.outcome)) std::swap(test, kept);
    kept.is_error = kept.is_error || test.is_error;
    kept.duration += test.duration;
    kept.output += test.output;
  }

  const XmlFile& file_;
  std::vector<JunitCase> tests_;
  std::unordered_map<std::string, std::size_t> positions_;
  std::size_t faults_ = 0;
};

}  // namespace

std::vector<JunitCase> read_junit(std::string_view bytes, const std::string& file_name) {
  const XmlFile file(bytes, file_name);
  JunitReader reader(file);
  // Files that were joined with `cat` have several roots.
  for (const auto root : file.document().children()) {
    if (root.type() != pugi::node_element) continue;
    if (!is_one_of(root, {"testsuite", "testsuites"})) {
      file.refuse(root, "this is not a JUnit file: its root is <" +
                            shorten(printable(root.name()), 60) +
                            ">, not <testsuites> or <testsuite>");
    }
    reader.read_suite(root, 1);
  }
  return reader.take();
}

}  // namespace assay::ci
