// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "matrix/project.h"

namespace assay::reports {

/// What a Jenkinsfile keeps when it is written again.
struct JenkinsChoices {
  int shards = 2;
  std::string own_steps;  ///< The lines between the two marks. Empty for the usual ones.
};

/// Nothing if the text lacks either mark, as a file written by hand does.
std::optional<JenkinsChoices> choices_in(std::string_view jenkinsfile);

/// `location` has the flags by which assay finds the project from the top of a checkout.
std::string jenkinsfile(const matrix::Project& project, const Strings& location,
                        const JenkinsChoices& choices);

}  // namespace assay::reports
