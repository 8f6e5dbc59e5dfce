// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "ci/record/verdict.h"
#include "cli/candidate/settings.h"
#include "cli/flags.h"
#include "release/candidate/terms.h"

namespace assay::cli {

/// The flags that `verify` and `validate` share. `candidate` has only some.
struct TermsFlags {
  std::string candidate;
  std::string keys;
  std::string repo;
  std::string tag;
  std::string policy;
  Strings sources;
  Strings header_excludes;
  bool trusts_project_file = false;
  int timeout = 30;
  int attempts = 5;
};

void add_terms_flags(CommandLine& command, TermsFlags& flags);

/// The candidate as a URL, an absolute path or `-`.
std::string candidate_of(const TermsFlags& flags, const ReleaseSettings& settings);

/// Forgets a project file that lies in the candidate's folder, unless `--config` or
/// `--trust-project-file` asks for it. Says so on stderr.
void distrust_own_file(const TermsFlags& flags, const Options& options, ReleaseSettings& settings);

release::Terms terms_of(const TermsFlags& flags, const ReleaseSettings& settings);

/// Progress goes to stderr.
release::Outside outside_for(const TermsFlags& flags, const Options& options,
                             const std::stop_token& stop);

/// Gives `exit_interrupted` in place of the error by which a stop ends `work`.
int until_stopped(const std::stop_token& stop, const std::function<int()>& work);

}  // namespace assay::cli
