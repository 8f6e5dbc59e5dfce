// SPDX-License-Identifier: Apache-2.0
#include "ci/triage/diagnosis.h"

#include "ci/triage/dialects/dialect.h"
#include "support/text.h"

namespace assay::ci {
namespace {

constexpr std::size_t longest_message = 4000;

/// A fatal report beats any other. Otherwise an error that a test prints on purpose would hide a
/// later defect, and the test would pass.
bool beats(const Sighting& one, const Sighting& other) {
  if (one.diagnosis.fatal != other.diagnosis.fatal) return one.diagnosis.fatal;
  return one.offset < other.offset;
}

std::optional<Diagnosis> diagnose(std::string_view text, LogKind kind) {
  std::optional<Sighting> best;
  for (const LogDialect* dialect : all_dialects()) {
    if (dialect->kind() != kind) continue;
    auto sighting = dialect->find(text);
    if (!sighting || (best && !beats(*sighting, *best))) continue;
    best = std::move(sighting);
    best->diagnosis.dialect = dialect->id();
  }
  if (!best) return std::nullopt;
  best->diagnosis.message = shorten(trim(best->diagnosis.message), longest_message);
  return std::move(best->diagnosis);
}

}  // namespace

std::optional<Diagnosis> diagnose_test_output(std::string_view output) {
  return output.empty() ? std::nullopt : diagnose(output, LogKind::test_output);
}

std::optional<Diagnosis> diagnose_build_log(std::string_view log) {
  return diagnose(log, LogKind::build_log);
}

}  // namespace assay::ci
