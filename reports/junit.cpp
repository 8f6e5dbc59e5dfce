// SPDX-License-Identifier: Apache-2.0
#include "reports/junit.h"

#include <fmt/format.h>

#include <deque>
#include <map>

#include "ci/record/queries.h"
#include "ci/record/slowdowns.h"
#include "ci/record/verdict.h"
#include "ci/record/verification.h"
#include "reports/escape.h"
#include "reports/failure_text.h"
#include "reports/phrases.h"
#include "reports/style.h"
#include "reports/timings.h"

// Written as text, since a tree of every test would take more memory than the run itself.
namespace assay::reports {
namespace {

std::string attribute(std::string_view name, std::string_view value) {
  return std::string(" ").append(name).append("=\"").append(xml_text(value, "\"\n\t")).append("\"");
}

std::string element(std::string_view name, std::string_view attributes, std::string_view content) {
  return fmt::format("<{0}{1}>{2}</{0}>", name, attributes, content);
}

std::string seconds(Duration duration) {
  return fmt::format("{}.{:03}", duration.count() / 1'000'000, duration.count() / 1000 % 1000);
}

enum class Mark { none, failure, error, skipped };

/// What stands inside a `testcase`.
struct Body {
  Mark mark = Mark::none;
  std::string xml;
};

std::string printed(std::string_view text) {
  return text.empty() ? "" : element("system-out", "", xml_text(text));
}

Body skipped(std::string_view reason) {
  return {.mark = Mark::skipped, .xml = "<skipped" + attribute("message", reason) + "/>"};
}

std::string type_and_message(const ci::Failure& failure) {
  return attribute("type", ci::name_of(failure.outcome)) +
         attribute("message", first_line(failure.message));
}

Body body_of(const ci::Failure& failure, const ci::Run& run) {
  const bool is_error = failure.stage != ci::Stage::test || failure.outcome != ci::Outcome::failed;
  const std::string details = failure_in_full(failure, run) +
                              labelled("repro", repro_command(failure)) +
                              labelled("or", portable_command(failure, run));
  return {
      .mark = is_error ? Mark::error : Mark::failure,
      .xml = element(is_error ? "error" : "failure", type_and_message(failure), xml_text(details)) +
             printed(failure.output)};
}

Body body_of(const ci::Result& result, const ci::Failure* failure, const ci::Run& run) {
  if (failure && ci::counts_against(*failure, run.start)) return body_of(*failure, run);
  if (failure && failure->flaky) {
    return {.xml = element("flakyFailure", type_and_message(*failure),
                           element("stackTrace", "", xml_text(failure_in_full(*failure, run))))};
  }
  if (failure && failure->quarantined) {
    return skipped("failed in quarantine: " + result.quarantine + ": " +
                   std::string(first_line(failure->message)));
  }
  Body body;
  if (!ci::has_run(result.outcome)) {
    body = skipped((result.outcome == ci::Outcome::not_run ? "not run: " : "") + result.reason);
  }
  if (failure) {
    body.xml += printed(failure_in_full(*failure, run));
  } else if (!result.quarantine.empty()) {
    body.xml += printed("Quarantined: " + result.quarantine);
  } else if (result.expected_failure) {
    body.xml += printed("It failed, as expect_fail demands.");
  }
  return body;
}

Body body_of(const ci::Timing& timing, const ci::Run& run) {
  if (timing.ratio <= 0)
    return skipped(pace_phrase(timing) + (timing.reason.empty() ? "" : ": " + timing.reason));
  const std::string line = timing_line(timing, run);
  if (timing.pace != ci::Pace::slower)
    return ci::is_decided(timing.pace) ? Body{.xml = printed(line)} : skipped(line);
  if (timing.quarantined) return skipped(line);
  return {.mark = Mark::failure,
          .xml = "<failure type=\"slower\"" + attribute("message", line) + "/>"};
}

struct Totals {
  std::size_t tests = 0;
  std::map<Mark, std::size_t> marks;

  void add(Mark mark) {
    ++tests;
    ++marks[mark];
  }
  std::string attributes() {
    return fmt::format(R"( tests="{}" failures="{}" errors="{}")", tests, marks[Mark::failure],
                       marks[Mark::error]);
  }
};

struct Case {
  const ci::Result* result = nullptr;
  const Body* body = nullptr;  ///< Null for a plain pass.
};

struct Suite {
  std::deque<Case> cases;
  Totals totals;
};

class JunitWriter {
 public:
  explicit JunitWriter(const ci::Run& run) : run_(run) {}

  /// The result must outlive the writer.
  void add(const ci::Result& result, Body body) {
    Suite& entry = suites_[{result.cell, result.suite}];
    entry.totals.add(body.mark);
    totals_.add(body.mark);
    entry.cases.push_back(
        {.result = &result,
         .body = body.xml.empty() ? nullptr : &bodies_.emplace_back(std::move(body))});
  }

  /// For something that is no test, so that its name stands in brackets.
  void add_other(const std::string& suite, const std::string& cell, const std::string& what,
                 Body body) {
    others_.push_back({.cell = cell, .suite = suite, .test = "(" + what + ")"});
    add(others_.back(), std::move(body));
  }

  void write_to(const Write& write) {
    write("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites" +
          attribute("name", run_.start.project) + totals_.attributes() +
          attribute("time", seconds(run_.end.duration)) + ">\n");
    for (auto& [key, suite] : suites_)
      write_suite(std::string(key.second), std::string(key.first), suite, write);
    write("</testsuites>\n");
  }

 private:
  void write_suite(const std::string& name, const std::string& cell, Suite& suite,
                   const Write& write) const {
    std::string text = "  <testsuite" +
                       attribute("name", cell == "default" ? name : name + " [" + cell + "]") +
                       suite.totals.attributes() +
                       attribute("skipped", std::to_string(suite.totals.marks[Mark::skipped])) +
                       attribute("timestamp", run_.start.started.substr(0, 19)) +
                       attribute("hostname", run_.start.machine.host) + ">\n";
    // Jenkins shows what stands before the last dot as a package.
    const std::string opening =
        "    <testcase" + attribute("classname", cell + "." + replace_all(name, ".", "_"));
    for (const auto& test : suite.cases) {
      const ci::Result& result = *test.result;
      text.append(opening)
          .append(attribute("name", result.test.empty() ? "(whole suite)" : result.test))
          .append(" time=\"")
          .append(seconds(result.attempts.empty() ? Duration() : result.attempts[0].duration));
      text += test.body ? "\">\n      " + test.body->xml + "\n    </testcase>\n" : "\"/>\n";
      if (text.size() < std::size_t{64} * 1024) continue;
      write(text);
      text.clear();
    }
    write(text + "  </testsuite>\n");
  }

  const ci::Run& run_;
  std::map<std::pair<std::string_view, std::string_view>, Suite> suites_;
  std::deque<Body> bodies_;
  std::deque<ci::Result> others_;
  Totals totals_;
};

}  // namespace

void write_junit_xml(const ci::Run& run, const Write& write) {
  JunitWriter writer(run);
  std::map<std::string, const ci::Failure*> unplaced;
  for (const auto& failure : run.failures) unplaced[failure.id] = &failure;
  for (const auto& result : run.results) {
    const auto failure = unplaced.extract(result.failure);
    writer.add(result, body_of(result, failure ? failure.mapped() : nullptr, run));
  }
  for (const auto& failure : run.failures) {
    if (!unplaced.contains(failure.id)) continue;
    writer.add_other(failure.suite.empty() ? "build" : failure.suite, failure.cell,
                     ci::subject_of(failure), body_of(failure, run));
  }
  for (const auto& timing : run.end.timings)
    writer.add_other(timing.suite, timing.cell, "speed of " + timing.test, body_of(timing, run));
  for (const auto& build : run.builds) {
    if (build.status != ci::BuildStatus::unavailable) continue;
    for (const auto& cell : build.cells)
      writer.add_other("build", cell, "build " + build.name, skipped("not run: " + build.reason));
  }
  const auto& validation = run.start.validation;
  if (const auto reason = validation ? ci::reason_failed(validation->verification) : "";
      !reason.empty()) {
    writer.add_other("assay", "default", "the candidate's checks",
                     {.mark = Mark::failure,
                      .xml = "<failure type=\"check\"" + attribute("message", reason) + "/>"});
  }
  if (const auto [verdict, reason] = ci::judge(run); verdict == ci::Verdict::incomplete) {
    writer.add_other("assay", "default", "the run is complete",
                     {.mark = Mark::error,
                      .xml = "<error type=\"incomplete\"" + attribute("message", reason) + "/>"});
  }
  writer.write_to(write);
}

}  // namespace assay::reports
