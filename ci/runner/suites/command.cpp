// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/suites/suite_kind.h"

namespace assay::ci {
namespace {

/// A program that is one test, and passes by exiting with 0.
class CommandKind final : public SuiteKind {
 public:
  std::string_view id() const override { return "command"; }

  Listing list(const Launch& /*launch*/) const override { return {.tests = {""}}; }

  Observation attempt(const Launch& launch, std::span<const std::string> /*tests*/,
                      const OnObservation& on_test) const override {
    on_test(launch.observe({}));
    return {};
  }
};

}  // namespace

const SuiteKind& command_kind() {
  static const CommandKind kind;
  return kind;
}

}  // namespace assay::ci
