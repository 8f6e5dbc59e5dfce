// SPDX-License-Identifier: Apache-2.0
#include <nlohmann/json.hpp>

#include "ci/record/queries.h"
#include "ci/store/bundle.h"
#include "ci/triage/grouping.h"
#include "reports/formats.h"
#include "support/hasher.h"
#include "tests/fuzz/target.h"

namespace assay::fuzz {
namespace {

Strings seeds() {
  return {R"(start {"id":"5eed0001","seed":"7","config_digest":"ab"}
end {"finished":"2026-01-31T12:00:09Z"}
file {"path":"logs/a.log","base64":"YQ=="}
)",
          // A build that serves no cell.
          R"(start {"id":"5eed0001","config_digest":"ab","cells":[{"values":{"a":"1"}}]}
build {"id":"b01d"}
)"};
}

/// With the checksum that lets a reader get as far as the records.
std::string sealed(std::string_view records) {
  std::string text = std::string(ci::bundle_mark) + "1\n";
  for (const auto line : split_lines(records)) {
    if (!trim(line).empty()) text.append(trim(line)) += '\n';
  }
  Hasher hasher(Hash::sha256);
  hasher.add(text);
  return text + "sha256 " + hasher.hex() + "\n";
}

void check(std::string_view input) {
  accepts([&] { ci::read_bundle(input, "raw.assay"); });
  ci::Run run = ci::read_bundle(sealed(input), "run.assay").run;
  ci::put_in_order(run);
  ci::group_failures(run);
  for (const auto& format : reports::all_formats()) {
    if (!format.write) continue;
    std::string text;
    format.write(run, {}, [&](std::string_view piece) { text += piece; });
    require(!contains(text, "\x1B"), "no escape is passed on");
    require(format.name != "json" || nlohmann::json::accept(text), "the report is JSON");
  }
}

}  // namespace

Target bundles() {
  return {.seeds = seeds, .check = check};
}

}  // namespace assay::fuzz
