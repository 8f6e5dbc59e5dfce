// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "matrix/project.h"
#include "support/secrets.h"

// Which environment variables reach builds and tests, and which of them a run records.
namespace assay::ci {

/// `inherited` without the variables that would silently change which tests run, or their seeds.
Environment cleaned(Environment inherited, const matrix::Project& project);

/// Knows the secrets of `environment` and of the project's URLs.
Masker masker_for(const matrix::Project& project, const Environment& environment);

/// What a run stores: everything but secrets and the variables of a login session or CI job.
Environment to_record(const Environment& environment, const matrix::Project& project);

/// The names of the variables that hold secrets.
Strings secret_names(const Environment& environment, const matrix::Project& project);

/// The recorded variables, with those that are never recorded taken from `current`.
Environment restored(const Environment& recorded, const Environment& current,
                     const matrix::Project& project);

/// Keeps git from looking for a repository in `dir` or above it. Earlier ceilings stay.
void add_git_ceiling(Environment& environment, const std::string& dir);

/// Whether compilers, linkers, CMake or pkg-config are known to read the variable.
bool steers_builds(std::string_view name);

}  // namespace assay::ci
