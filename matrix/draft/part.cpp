// SPDX-License-Identifier: Apache-2.0
#include "matrix/draft/part.h"

namespace assay::matrix::draft {

Strings build_in(const std::string& system, const std::string& folder) {
  Strings lines = {"system: " + system};
  if (!folder.empty()) lines.push_back("source: " + folder.substr(0, folder.size() - 1));
  return lines;
}

Strings make_suite(const std::string& target, bool as_list) {
  Strings lines = {
      "kind: command", "cwd: ${{ build.dir }}",
      "fail_on: \"^make: (.* is up to date|Nothing to be done)\"  # Then no test ran."};
  if (as_list) {
    lines.insert(lines.end(), {"run:", "  - make", "  - " + target});
  } else {
    lines.push_back("run: make " + target);
  }
  return lines;
}

bool is_plain(std::string_view text) {
  static const Regex plain(R"(\A\w[\w.-]{0,63}\z)");
  return plain.found_in(text) && !text.starts_with("x-");
}

}  // namespace assay::matrix::draft
