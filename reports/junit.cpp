// SPDX-License-Identifier: Apache-2.0
#include "reports/junit.h"

#include <fmt/format.h>

#include <map>
#include <pugixml.hpp>
#include <sstream>

#include "ci/record/queries.h"
#include "ci/record/verdict.h"
#include "reports/failure_text.h"
#include "reports/phrases.h"
#include "reports/style.h"
#include "support/encoding.h"

namespace assay::reports {
namespace {

void set(pugi::xml_node node, const char* name, std::string_view value) {
  node.append_attribute(name) = printable(value).c_str();
}

void count(pugi::xml_node node, const char* name) {
  auto attribute = node.attribute(name);
  attribute = attribute.as_ullong() + 1;
}

void skip(pugi::xml_node test, const std::string& reason) {
  set(test.append_child("skipped"), "message", reason);
  count(test.parent(), "skipped");
}

class JunitWriter {
 public:
  explicit JunitWriter(const ci::Run& run)
      : run_(run), root_(document_.append_child("testsuites")) {
    set(root_, "name", run.start.project);
    for (const char* name : {"tests", "failures", "errors"}) set(root_, name, "0");
    set(root_, "time", seconds(run.end.duration));
  }

  void add_result(const ci::Result& result, const ci::Failure* failure) {
    auto test =
        add_case(result.suite, result.cell, result.test.empty() ? "(whole suite)" : result.test);
    set(test, "time", seconds(result.attempts.empty() ? Duration() : result.attempts[0].duration));
    if (failure && ci::counts_against(*failure, run_.start)) {
      add_failure(test, *failure);
    } else if (failure && failure->flaky) {
      auto flaky = test.append_child("flakyFailure");
      set(flaky, "type", ci::name_of(failure->outcome));
      set(flaky, "message", first_line(failure->message));
      flaky.append_child("stackTrace").text() = printable(failure_in_full(*failure, run_)).c_str();
    } else if (failure && failure->disputed && !failure->quarantined) {
      if (result.outcome == ci::Outcome::skipped) skip(test, result.reason);
      test.append_child("system-out").text() = printable(failure_in_full(*failure, run_)).c_str();
    } else if (failure) {
      skip(test, "failed in quarantine: " + result.quarantine + ": " +
                     std::string(first_line(failure->message)));
    } else if (!ci::has_run(result.outcome)) {
      skip(test, (result.outcome == ci::Outcome::not_run ? "not run: " : "") + result.reason);
    } else if (!result.quarantine.empty()) {
      test.append_child("system-out").text() = ("Quarantined: " + result.quarantine).c_str();
    } else if (result.expected_failure) {
      test.append_child("system-out").text() = "It failed, as expect_fail demands.";
    }
  }

  void add_other_failure(const ci::Failure& failure) {
    add_failure(add_case(failure.suite.empty() ? "build" : failure.suite, failure.cell,
                         "(" + ci::subject_of(failure) + ")"),
                failure);
  }

  void add_unavailable(const ci::Build& build, const std::string& cell) {
    skip(add_case("build", cell, "(build " + build.name + ")"), "not run: " + build.reason);
  }

  void add_incomplete(const std::string& reason) {
    add_problem(add_case("assay", "default", "(the run is complete)"), true, "incomplete", reason);
  }

  std::string text() const {
    std::ostringstream stream;
    stream << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
    document_.save(stream, "  ", pugi::format_indent | pugi::format_no_declaration);
    return std::move(stream).str();
  }

 private:
  static std::string seconds(Duration duration) {
    return fmt::format("{:.3f}", std::chrono::duration<double>(duration).count());
  }

  pugi::xml_node add_case(const std::string& suite, const std::string& cell,
                          const std::string& name) {
    pugi::xml_node& node = suites_[{suite, cell}];
    if (node.empty()) {
      node = root_.append_child("testsuite");
      set(node, "name", cell == "default" ? suite : suite + " [" + cell + "]");
      for (const char* total : {"tests", "failures", "errors", "skipped"}) set(node, total, "0");
      set(node, "timestamp", run_.start.started.substr(0, 19));
      set(node, "hostname", run_.start.machine.host);
    }
    count(node, "tests");
    count(root_, "tests");
    auto test = node.append_child("testcase");
    // Jenkins shows what stands before the last dot as a package.
    set(test, "classname", cell + "." + replace_all(suite, ".", "_"));
    set(test, "name", name);
    return test;
  }

  pugi::xml_node add_problem(pugi::xml_node test, bool is_error, std::string_view type,
                             std::string_view message) {
    count(test.parent(), is_error ? "errors" : "failures");
    count(root_, is_error ? "errors" : "failures");
    auto problem = test.append_child(is_error ? "error" : "failure");
    set(problem, "type", type);
    set(problem, "message", message);
    return problem;
  }

  void add_failure(pugi::xml_node test, const ci::Failure& failure) {
    const bool is_error =
        failure.stage != ci::Stage::test || failure.outcome != ci::Outcome::failed;
    const std::string body = failure_in_full(failure, run_) +
                             labelled("repro", repro_command(failure)) +
                             labelled("or", portable_command(failure, run_));
    add_problem(test, is_error, ci::name_of(failure.outcome), first_line(failure.message)).text() =
        printable(body).c_str();
    if (!failure.output.empty()) test.append_child("system-out").text() = failure.output.c_str();
  }

  const ci::Run& run_;
  pugi::xml_document document_;
  pugi::xml_node root_;
  std::map<std::pair<std::string, std::string>, pugi::xml_node> suites_;
};

}  // namespace

std::string junit_xml(const ci::Run& run) {
  JunitWriter writer(run);
  std::map<std::string, const ci::Failure*> unplaced;
  for (const auto& failure : run.failures) unplaced[failure.id] = &failure;
  for (const auto& result : run.results) {
    const auto failure = unplaced.extract(result.failure);
    writer.add_result(result, failure ? failure.mapped() : nullptr);
  }
  for (const auto& failure : run.failures) {
    if (unplaced.contains(failure.id)) writer.add_other_failure(failure);
  }
  for (const auto& build : run.builds) {
    if (build.status != ci::BuildStatus::unavailable) continue;
    for (const auto& cell : build.cells) writer.add_unavailable(build, cell);
  }
  if (const auto [verdict, reason] = ci::judge(run); verdict == ci::Verdict::incomplete) {
    writer.add_incomplete(reason);
  }
  return writer.text();
}

}  // namespace assay::reports
