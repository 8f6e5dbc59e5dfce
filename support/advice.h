// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>

namespace assay {

/// What a person can do about a system call that failed with this errno.
std::string advice_for(int error);

}  // namespace assay
