// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <gmock/gmock.h>

#include <ostream>
#include <string>

#include "ci/record/frame.h"
#include "support/files.h"

namespace assay::ci {

inline void PrintTo(const Frame& frame, std::ostream* out) {
  *out << frame.function << " at " << frame.file << ':' << frame.line << " in " << frame.module;
}

/// A program that `assay_variant` has built, if this machine has what it needs.
inline std::string subject_path(const std::string& name) {
  return program_dir() / "subjects" / name;
}

// NOLINTNEXTLINE(readability-identifier-naming): named as gMock names its own matchers.
MATCHER_P(IsIn, function, "") {
  return arg.function == function;
}

}  // namespace assay::ci

#define SKIP_WITHOUT_SUBJECT(name)                          \
  if (!assay::is_executable(assay::ci::subject_path(name))) \
  GTEST_SKIP() << "needs the compiler or sanitizer runtime that builds " << (name)
