// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>

#include "ci/record/failure.h"

namespace assay::ci {

/// Whether a frame is the project's: named, and not of the C or C++ library, a sanitizer, a test
/// framework, or the machinery that reports an error.
bool is_own_frame(const Frame& frame);

/// "ns::Class::method", without return type, template arguments, parameters or clone suffix.
std::string short_function_name(std::string_view function);

/// What went wrong, apart from where and with which numbers.
struct Cause {
  std::string id;  ///< Equal for failures that belong in one group.
  std::string title;
};

/// The kind of failure with its top three own frames; lacking those, the failed check's file and
/// message with numbers masked; lacking that, the test itself, since nothing ties it to another.
Cause cause_of(const Failure& failure);

/// Whether `blurred`, from a build with no debug information, shows what `sharp` shows but for the
/// calls that were inlined.
bool is_blurred_copy(const Failure& blurred, const Failure& sharp);

/// Whether a failure's message blames the machine: a full disk, a compiler killed for memory.
bool blames_the_machine(std::string_view message);

}  // namespace assay::ci
