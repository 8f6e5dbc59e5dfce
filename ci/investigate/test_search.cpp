// SPDX-License-Identifier: Apache-2.0
#include "ci/investigate/test_search.h"

#include <algorithm>
#include <array>

#include "ci/record/verdict.h"

namespace assay::ci {
namespace {

/// ".tests.test_ops.test_sum" for "tests/test_ops.py::test_sum".
std::string dotted(const std::string& name) {
  static const Regex unittest(R"(\A(\w+) \(([\w.]+)\)\z)");
  static const Regex separators(R"((?:\.py)?(?:::|[./:\\]|\z))");
  std::string text = name;
  if (const auto match = unittest.first(name)) {
    const std::string member = "." + std::string((*match)[1]);
    text = std::string((*match)[2]) + ((*match)[2].ends_with(member) ? "" : member);
  }
  return "." + separators.replace(std::move(text), ".");
}

/// Of pytest and nose, and the "Prefix/" and "/3" of GoogleTest.
std::string without_parameters(const std::string& name) {
  static const Regex parameters(R"((?:\[.*\]|\b\(.*\)|/\w+)\z|/\d+(\.))");
  return parameters.replace(name, R"(\1)");
}

bool one_ends_the_other(const std::string& one, const std::string& other) {
  return one.ends_with(other) || (other.ends_with(one) && std::ranges::count(one, '.') > 2);
}

/// Such a name goes into a command unchecked, so it must not look like an option.
bool is_plain(const std::string& name) {
  static const Regex plain(R"(\A\w[\w.:/ \[\](),=+-]{0,300}\z)");
  return plain.found_in(name);
}

}  // namespace

std::vector<TestName> list_tests(Session& session, Experiment experiment, Strings& gaps) {
  experiment.order.tests = {.seed = experiment.order.tests.seed, .list_only = true};
  const Run run = experiment.perform(session);
  if (run.end.interrupted) throw Interrupted();
  const auto& suites = experiment.file.project.suites;
  std::vector<TestName> tests;
  for (const auto& failure : run.failures)
    gaps.push_back(subject_of(failure) + " failed: " + std::string(first_line(failure.message)));
  for (const auto& result : run.results) {
    const auto& suite = *std::ranges::find(suites, result.suite, &matrix::Suite::name);
    if (result.test.empty()) {
      gaps.push_back("suite " + result.suite + ": " + result.reason);
    } else {
      tests.push_back({.suite = result.suite, .test = suite.is_open() ? "" : result.test});
    }
  }
  if (tests.empty()) {
    throw WorkError(
        {.cause = "no test can be listed: " + (gaps.empty() ? judge(run).reason : gaps.front()),
         .hint = "'assay run --list' shows what stands in the way"});
  }
  tests.erase(std::ranges::unique(tests).begin(), tests.end());
  return tests;
}

std::vector<TestName> find_tests(const std::vector<TestName>& listed, const std::string& name) {
  const std::string wanted = dotted(name);
  using Rule = std::function<bool(const TestName&)>;
  const std::array<Rule, 4> rules = {
      [&](const TestName& one) { return one.test == name || one.suite + "/" + one.test == name; },
      [&](const TestName& one) { return glob_match(name, one.test); },
      [&](const TestName& one) { return one_ends_the_other(dotted(one.test), wanted); },
      [&](const TestName& one) {
        return one_ends_the_other(dotted(without_parameters(one.test)), wanted);
      }};
  std::vector<TestName> found;
  for (const auto& rule : rules) {
    std::ranges::copy_if(listed, std::back_inserter(found),
                         [&](const TestName& one) { return !one.test.empty() && rule(one); });
    if (!found.empty()) return found;
  }
  for (const auto& one : listed) {
    if (one.test.empty() && is_plain(name)) found.push_back({.suite = one.suite, .test = name});
  }
  return found;
}

void refuse_unknown_test(const std::vector<TestName>& listed, const std::string& name,
                         const std::string& cell, const Strings& gaps) {
  const std::string cause = "cell " + cell + " has no test '" + shorten(name, 200) + "'";
  if (!gaps.empty())
    throw WorkError({.cause = cause + " among those that could be listed; " + gaps.front(),
                     .hint = "'assay run --list' shows what stands in the way"});
  Strings names(listed.size());
  std::ranges::transform(listed, names.begin(), &TestName::test);
  throw UserError({.cause = cause, .hint = did_you_mean(name, names)});
}

}  // namespace assay::ci
