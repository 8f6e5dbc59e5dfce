// SPDX-License-Identifier: Apache-2.0
#include "ci/pipeline/agreement.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/digest.h"

namespace assay::ci {
namespace {

/// Something that all parts of one run have alike.
struct Aspect {
  std::string_view complaint;
  std::string (*of)(const RunStart&);
  bool is_of_tests = false;  ///< A run that only builds need not agree.
  bool is_expected = true;
  bool is_optional = false;  ///< A run that has none need not agree.
};

std::string or_none(const std::string& text) {
  return text.empty() ? "none" : text;
}

std::string digest_of_source(const RunStart& start) {
  // The folders' paths differ from machine to machine.
  Strings digests;
  for (const auto& folder : start.source.outside) digests.push_back(folder.second);
  if (digests.empty()) return start.source.digest;
  std::ranges::sort(digests);
  return digest_of({start.source.digest, digest_of(digests)});
}

constexpr std::array aspects = {
    Aspect{.complaint = "is from another commit",
           .of = [](const RunStart& start) { return or_none(start.source.commit); }},
    Aspect{.complaint = "is from another project file",
           .of = [](const RunStart& start) { return start.config_digest; }},
    Aspect{.complaint = "is from other source files", .of = digest_of_source, .is_expected = false},
    Aspect{.complaint = "has another seed",
           .of = [](const RunStart& start) { return start.seed; },
           .is_of_tests = true},
    Aspect{.complaint = "has another --test-seed",
           .of = [](const RunStart& start) { return or_none(start.test_seed); },
           .is_of_tests = true},
    Aspect{.complaint = "has another --test",
           .of = [](const RunStart& start) { return or_none(join(start.test_filter, " ")); },
           .is_of_tests = true},
    Aspect{.complaint = "has other --retries",
           .of =
               [](const RunStart& start) {
                 return or_none(start.retries < 0 ? "" : std::to_string(start.retries));
               },
           .is_of_tests = true,
           .is_expected = false},
    Aspect{.complaint = "has another --against",
           .of = [](const RunStart& start) { return start.against_commit; },
           .is_expected = false,
           .is_optional = true},
};

bool applies(const Aspect& aspect, const MergeInput& input) {
  if (aspect.is_optional && aspect.of(input.bundle.run.start).empty()) return false;
  return !input.is_junit && (!aspect.is_of_tests || has_jobs(input.bundle.run.start));
}

/// The earliest wins a tie.
std::string commonest(const Aspect& aspect, const std::vector<MergeInput>& inputs) {
  Strings values;
  std::map<std::string, int> counts;
  for (const auto& input : inputs) {
    if (applies(aspect, input)) ++counts[values.emplace_back(aspect.of(input.bundle.run.start))];
  }
  const auto most =
      std::ranges::max_element(values, {}, [&](const auto& value) { return counts[value]; });
  return most == values.end() ? "" : *most;
}

std::string brief(const std::string& value) {
  const bool is_digest = value.size() >= 40 && !contains(value, " ");
  return is_digest ? value.substr(0, 12) : shorten(value, 60);
}

void require_agreement(const Aspect& aspect, MergeOrder& order) {
  std::string wanted = order.expected && aspect.is_expected ? aspect.of(order.expected->start) : "";
  if (wanted.empty()) wanted = commonest(aspect, order.inputs);
  std::erase_if(order.inputs, [&](const MergeInput& input) {
    const std::string value = aspect.of(input.bundle.run.start);
    if (!applies(aspect, input) || value == wanted) return false;
    order.gaps.push_back(fmt::format("{} {} ({}, not {}), and was left out", input.name,
                                     aspect.complaint, brief(value), brief(wanted)));
    return true;
  });
}

}  // namespace

bool has_jobs(const RunStart& start) {
  return std::ranges::any_of(start.cells, [](const RunCell& cell) { return !cell.suites.empty(); });
}

void set_strangers_aside(MergeOrder& order) {
  for (const auto& aspect : aspects) require_agreement(aspect, order);
  std::ranges::sort(order.inputs, {}, [](const MergeInput& input) {
    const Run& run = input.bundle.run;
    return std::tuple(input.is_junit, !has_jobs(run.start), -std::ssize(run.failures),
                      run.end.finished.empty() || run.end.interrupted, input.name);
  });
  std::map<std::string, std::string> names;
  std::erase_if(order.inputs, [&](const MergeInput& input) {
    const RunStart& start = input.bundle.run.start;
    const auto [first, is_new] = names.emplace(start.id, input.name);
    if (is_new) return false;
    order.gaps.push_back(fmt::format("{} is a duplicate of {}{}, and was left out", input.name,
                                     first->second,
                                     start.shard.empty() ? "" : " (shard " + start.shard + ")"));
    return true;
  });
}

}  // namespace assay::ci
