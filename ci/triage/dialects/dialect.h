// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "ci/triage/diagnosis.h"

namespace assay::ci {

enum class LogKind { test_output, build_log };

/// A fault, and where a text reports it.
struct Sighting {
  std::size_t offset = 0;  ///< Of the report's start.
  Diagnosis diagnosis;     ///< Its `dialect` is left for the caller to fill in.
};

/// The way that one family of tools reports a fault.
class LogDialect {
 public:
  virtual ~LogDialect() = default;
  virtual std::string_view id() const = 0;  ///< Is stored with failures, so it never changes.
  virtual LogKind kind() const = 0;

  /// The first report in `text`, which may be cut anywhere. Takes linear time.
  virtual std::optional<Sighting> find(std::string_view text) const = 0;
};

/// Where two dialects see a report at one offset, the earlier in this list has it.
std::span<const LogDialect* const> all_dialects();

const LogDialect& sanitizer_dialect();
const LogDialect& printed_backtrace_dialect();
const LogDialect& cxx_runtime_dialect();
const LogDialect& python_dialect();
const LogDialect& linker_dialect();
const LogDialect& build_tool_dialect();
const LogDialect& compiler_dialect();

}  // namespace assay::ci
