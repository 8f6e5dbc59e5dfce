// SPDX-License-Identifier: Apache-2.0
#include "reports/init.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "ci/record/json.h"
#include "reports/json_values.h"

namespace assay::reports {

std::string init_text(const matrix::Draft& draft, const Written& written, const Style& style) {
  std::string text;
  for (const auto& found : draft.found) {
    text += style.status(found.is_used ? "Found" : "Not used",
                         fmt::format("{} ({}), {}", found.tool, found.file,
                                     found.has_tests ? "with tests" : "with no tests"),
                         found.is_used && !found.has_tests ? Tone::warning : Tone::plain);
  }
  if (!draft.axes.empty()) {
    text += style.status("Offered", "as axes, in comments: " + join(draft.axes, ", "), Tone::plain);
  }
  for (const auto& note : draft.notes) text += style.status("Note", note, Tone::warning);
  if (written.file.empty()) return text;
  return text + style.status("Wrote", written.file, Tone::good) +
         style.status("Next", written.next, Tone::plain);
}

std::string init_json(const matrix::Draft& draft, const Written& written) {
  using ci::Json;
  Json found = Json::array();
  for (const auto& one : draft.found) {
    found.push_back(
        {{"tool", one.tool}, {"file", one.file}, {"tests", one.has_tests}, {"used", one.is_used}});
  }
  const Json document = {{"file", or_null(written.file)},
                         {"found", found},
                         {"axes", draft.axes},
                         {"notes", draft.notes},
                         {"next", or_null(written.next)},
                         {"text", draft.text}};
  return ci::dump(document, 2) + "\n";
}

}  // namespace assay::reports
