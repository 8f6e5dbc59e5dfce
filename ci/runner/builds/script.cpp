// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/builds/opaque_build.h"

namespace assay::ci {
namespace {

class Script final : public BuildSystem {
 public:
  std::string_view id() const override { return "script"; }
  Strings programs() const override { return {}; }

  BuildReport build(const BuildSession& session) const override {
    Strings argv = session.work.command;
    if (argv.empty()) argv.emplace_back();
    if (contains(argv[0], "/")) argv[0] = (session.source() / argv[0]).lexically_normal();
    const std::string jobs = std::to_string(session.jobs);
    return run_opaque_build(session, {.argv = argv,
                                      .variables = {{"ASSAY_BUILD_DIR", session.work.dir},
                                                    {"ASSAY_JOBS", jobs},
                                                    {"CMAKE_BUILD_PARALLEL_LEVEL", jobs},
                                                    {"MAKEFLAGS", "-j" + jobs}}});
  }
};

}  // namespace

const BuildSystem& script_system() {
  static const Script system;
  return system;
}

}  // namespace assay::ci
