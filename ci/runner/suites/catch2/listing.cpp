// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/suites/catch2/listing.h"

#include <algorithm>
#include <map>
#include <pugixml.hpp>
#include <set>

#include "ci/runner/suites/catch2/arguments.h"

namespace assay::ci {
namespace {

struct Declared {
  std::string name;
  Frame place;
};

void refuse(Observation& process, const std::string& message) {
  if (process.outcome != Outcome::passed) return;
  process.outcome = Outcome::failed;
  process.message = message;
}

std::vector<Declared> list_v2(const Launch& launch, const fs::path& file, Observation& process) {
  // The place tells a name from whatever else the program prints.
  static const Regex entry(R"re(^(?:"(#.*)"|(.*))\t@(.*):(\d+)$)re");
  process = launch.observe_into(file, {"--list-test-names-only", "--verbosity", "high"});
  const std::string text = try_read_file(file).value_or("");
  std::vector<Declared> cases;
  for (const auto line : split_lines(text)) {
    const auto match = entry.first(line);
    if (!match) continue;
    cases.push_back({.name = std::string(trim((*match)[(*match)[1].empty() ? 2 : 1])),
                     .place = {.file = std::string((*match)[3]),
                               .line = parse_integer<int>((*match)[4]).value_or(0)}});
  }
  // It exits with the number of tests.
  if (process.status_only &&
      process.exit_code == std::min<std::ptrdiff_t>(255, std::ssize(cases))) {
    process = {};
  }
  return cases;
}

std::vector<Declared> list_v3(const Launch& launch, const fs::path& file, Observation& process) {
  process = launch.observe({"--list-tests", "--reporter", "xml", "--out", file});
  pugi::xml_document document;
  if (!document.load_file(file.c_str())) refuse(process, "it wrote no list of tests");
  std::vector<Declared> cases;
  for (const auto test : document.child("MatchingTests").children("TestCase")) {
    const auto source = test.child("SourceInfo");
    cases.push_back({.name = std::string(trim(test.child_value("Name"))),
                     .place = {.file = source.child_value("File"),
                               .line = source.child("Line").text().as_int()}});
  }
  return cases;
}

Strings names_of(const std::vector<Declared>& cases) {
  std::map<std::string_view, int> uses;
  for (const auto& each : cases) ++uses[each.name];
  Strings names;
  std::set<std::string> taken;
  for (const auto& [name, place] : cases) {
    std::string unique = uses[name] > 1 ? name_with_place(name, place) : name;
    if (taken.insert(unique).second) names.push_back(std::move(unique));
  }
  return names;
}

}  // namespace

Listing list_catch2_tests(const Launch& launch) {
  static const Regex identity(R"(^framework: +Catch.*\nversion: +(\d+)\.)");
  Listing listing{.process = launch.observe({"--libidentify"})};
  const auto version = identity.first(listing.process.output);
  if (!version)
    refuse(listing.process, "it does not answer --libidentify; is it a Catch2 program?");
  if (listing.process.outcome != Outcome::passed) return listing;
  const bool is_v2 = (*version)[1] == "2";
  const fs::path file = launch.slot.scratch / "catch2-list";
  fs::remove(file);
  listing.tests = names_of((is_v2 ? list_v2 : list_v3)(launch, file, listing.process));
  return listing;
}

}  // namespace assay::ci
