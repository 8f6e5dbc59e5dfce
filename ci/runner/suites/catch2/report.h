// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "ci/runner/suites/catch2/xml_stream.h"
#include "ci/runner/suites/observation.h"
#include "support/streams.h"

namespace assay::ci {

/// What the report has said of one test case so far.
struct Catch2Case {
  Observation seen;  ///< Its `test` is the case's name, which another case may share.
  Frame place;
  /// It has a result, and not the one that Catch2's signal handler writes as the program dies.
  bool has_ended = false;
};

/// Reads what the XML reporter of Catch2 v2 or v3 writes in a run.
class Catch2Report final : public XmlStream {
 public:
  /// `notable` is as in BoundedText.
  explicit Catch2Report(const Regex* notable) : notable_(notable) {}

  /// The cases that another has followed, since the last call.
  std::vector<Catch2Case> take_settled() { return std::exchange(settled_, {}); }
  const std::optional<Catch2Case>& latest() const { return latest_; }

  int cases_begun() const { return cases_begun_; }
  bool is_complete() const { return is_complete_; }
  const std::string& seed() const { return seed_; }  ///< Empty if the report gives none.

  /// Whether the report accounts for the program's exit status.
  bool explains(int status) const;

 private:
  void on_open(std::string_view name, const Attributes& attributes) override;
  void on_close(std::string_view name) override;
  void on_text(std::string_view text) override;
  void begin_case(const Attributes& attributes);
  void open_in_case(std::string_view name, const Attributes& attributes);
  void close_in_case(std::string_view name);
  void add_failure(std::string text);
  void end_case(const Attributes& result);

  /// An assertion that is being read.
  struct Check {
    Frame place;
    std::string macro;  ///< Empty outside an <Expression>.
    bool failed = false;
    std::string original;
    std::string detail;
  };

  const Regex* notable_;
  std::vector<Catch2Case> settled_;
  std::optional<Catch2Case> latest_;
  BoundedText text_;
  Check check_;
  Strings sections_;
  std::string infos_;  ///< Of the assertion to come.
  std::string skip_reason_;
  std::string seed_;
  bool may_fail_ = false;
  bool is_dying_ = false;
  bool is_complete_ = false;
  int cases_begun_ = 0;
  int cases_failed_ = 0;
  int cases_skipped_ = 0;
  int assertions_failed_ = 0;
};

}  // namespace assay::ci
