// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <optional>
#include <string>

#include "ci/runner/session.h"
#include "release/candidate/candidate.h"

namespace assay::release {

struct ValidationOrder {
  ci::RunOrder run;  ///< With no plan, the release's.
  std::optional<ci::ProjectFile> voters_file;
  bool insists_on_file = false;  ///< Else the candidate's own comes first.
  std::optional<ci::Run> previous;
};

/// Builds and tests a verified candidate in `dir`, a new folder, where a tag has been exported
/// already. Unless the source archive's signature and checksum held and it is safe to unpack,
/// nothing of it is unpacked or run, and the stored run has only the verification.
ci::Run validate(ci::Session& session, const Candidate& candidate,
                 const ci::Verification& verification, ValidationOrder order, const fs::path& dir,
                 ci::Workspace workspace, const Outside& outside);

}  // namespace assay::release
