// SPDX-License-Identifier: Apache-2.0
#include "reports/candidate/reply.h"

#include <fmt/format.h>

#include <algorithm>

#include "release/candidate/regressions.h"
#include "reports/candidate/findings.h"
#include "reports/candidate/verification.h"
#include "reports/gaps.h"
#include "reports/phrases.h"

namespace assay::reports {

std::string subject_phrase(const ci::RunStart& start) {
  if (!start.validation) return source_phrase(start);
  const ci::Verification& verification = start.validation->verification;
  std::string name = start.validation->built;
  if (name.empty()) name = verification.tag.empty() ? verification.origin : verification.tag;
  return start.project + ", candidate " + name;
}

Strings candidate_not_checked(const ci::Validation& validation) {
  const ci::Verification& verification = validation.verification;
  Strings items;
  if (!validation.not_built.empty())
    items.push_back("building and testing: nothing of the candidate was run, because " +
                    validation.not_built);
  if (verification.keys.unconfirmed) {
    items.emplace_back(
        "that KEYS is the project's: it was found through the vote mail or lies with the "
        "candidate. CONFIRM IT BEFORE YOU SEND THIS");
  }
  for (auto& gap : gaps_in(verification)) items.push_back(std::move(gap));
  Strings others;
  for (const auto& artifact : verification.artifacts) {
    if (artifact.name != validation.built && validation.not_built.empty())
      others.push_back(artifact.name);
  }
  if (!others.empty()) items.push_back("building or running " + list_some(others, 5));
  if (!validation.untried_values.empty())
    items.push_back("any cell with " + join(validation.untried_values, " or "));
  if (!validation.other_cells.empty())
    items.push_back("the cells " + join(validation.other_cells, "; "));
  return items;
}

Strings all_gaps(const ci::Run& run) {
  Strings lines = run.start.validation ? candidate_not_checked(*run.start.validation) : Strings();
  for (auto& gap : gaps_in_run(run)) lines.push_back(std::move(gap));
  for (auto& gap : gaps_by_choice(run)) lines.push_back(std::move(gap));
  return lines;
}

Strings candidate_checked(const ci::Validation& validation, const std::vector<ci::Build>& builds) {
  const ci::Verification& verification = validation.verification;
  Strings items;
  for (const auto& check : verification.checks) {
    if (check.status == ci::CheckStatus::not_run && check.findings.empty()) continue;
    const bool is_clean = check.findings.empty();
    const std::string note = is_clean && !check.notes.empty() && check.id != "signature"
                                 ? " (" + std::string(first_line(check.notes.front())) + ")"
                                 : "";
    items.push_back(
        fmt::format("{}: {}{}", check.id, is_clean ? "passed" : findings_phrase(check), note));
  }
  items.insert(items.end(), verification.notes.begin(), verification.notes.end());
  if (validation.not_built.empty()) {
    const bool has_built = std::ranges::any_of(builds, ci::is_usable, &ci::Build::status);
    items.push_back(
        fmt::format("{} from {}{}", has_built ? "built" : "source taken",
                    validation.built.empty() ? "the tag " + verification.tag : validation.built,
                    validation.own_project_file ? ", by its own assay.yaml" : ""));
  }
  return items;
}

std::string candidate_identity(const ci::Verification& verification) {
  std::string text = "\nCandidate:\n";
  const auto add = [&](std::string_view indent, std::string_view label, const std::string& value) {
    if (!value.empty()) text += fmt::format("{}{}{}\n", indent, label, value);
  };
  add("  ", "",
      verification.kind == "tag" ? "only a tag, with no signed artifacts" : verification.origin);
  for (const auto& artifact : verification.artifacts) {
    add("  ", "", artifact.name);
    add("    ", "SHA-512 ", artifact.sha512);
    for (const auto& signer : artifact.signers) {
      add("    ", "signature ",
          fmt::format("{}: {}", replace_all(signer.status, "_", " "),
                      signer.name.empty() ? "no name" : signer.name));
      add("    ", "fingerprint ", signer.fingerprint);
    }
  }
  if (!verification.tag.empty())
    add("  ", "tag ", verification.tag + " in " + verification.repository);
  add("    ", "commit ", verification.commit);
  add("  ", "KEYS ", verification.keys.origin);
  add("    ", "SHA-256 ", verification.keys.sha256);
  add("  ", "policy ", verification.policy);
  return text;
}

std::string candidate_findings(const ci::Verification& verification) {
  std::string text;
  for (const auto& check : verification.checks) {
    std::string lines = findings_text(check, {.groups = 5, .paths = 3, .lines = 8},
                                      verification.artifacts.size() > 1);
    for (const auto& note : check.notes) {
      if (contains(note, "as declared:"))
        lines += "note: " + indented(first_lines(note, 20), "  ").substr(2);
    }
    if (!lines.empty()) text += "  " + check.id + "\n" + indented(lines, "    ");
  }
  return text.empty() ? "" : "\nFindings:\n" + text;
}

std::string regression_phrase(const ci::Failure& failure, const ci::Run& run) {
  const auto& validation = run.start.validation;
  if (!validation || validation->previous.empty()) return {};
  constexpr std::array phrases = {"a regression: it passed", "no regression: it failed too",
                                  "not known to be a regression: it did not run"};
  return phrases.at(static_cast<std::size_t>(release::outcome_before(failure, *validation))) +
         (" in run " + validation->previous);
}

}  // namespace assay::reports
