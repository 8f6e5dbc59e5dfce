// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace assay::ci {

/// What Meson makes of a test before it looks at `should_fail`, which excuses no `error`.
struct MesonRuling {
  enum class Kind { ok, skip, fail, error };
  Kind kind = Kind::ok;
  std::string why;
};

/// Judges a stream in the Test Anything Protocol as Meson does, in constant memory.
class TapReader {
 public:
  /// One line, with or without its end.
  void read(std::string_view line);
  /// After the last line. A stream in which no test ran is a skip.
  MesonRuling finish();

 private:
  bool is_in_yaml(std::string_view line);
  bool read_test(std::string_view line);
  bool read_plan(std::string_view line);
  void object(MesonRuling::Kind kind, std::string_view why);

  MesonRuling ruling_;
  std::string skip_reason_;
  std::optional<std::uint64_t> planned_;
  std::uint64_t lines_ = 0;
  std::uint64_t tests_ = 0;
  std::uint64_t last_number_ = 0;
  std::uint64_t highest_number_ = 0;
  bool has_run_one_ = false;
  bool plan_came_last_ = false;
  bool has_bailed_out_ = false;
  bool allows_yaml_ = false;
  bool follows_test_ = false;
  std::string yaml_indent_;  ///< Not empty inside a block.
};

}  // namespace assay::ci
