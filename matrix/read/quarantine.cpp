// SPDX-License-Identifier: Apache-2.0
#include <chrono>

#include "matrix/read/names.h"
#include "matrix/read/sections.h"

namespace assay::matrix {
namespace {

std::string read_date(const yaml::Node& node) {
  static const Regex form(R"(\A(\d{4})-(\d\d)-(\d\d)\z)");
  const auto parts = form.first(node.text());
  const auto number = [&](std::size_t i) { return parse_integer<int>((*parts)[i]).value_or(0); };
  if (!parts || !(std::chrono::year(number(1)) / number(2) / number(3)).ok()) {
    node.fail_type("a date", "write it as year-month-day: 2026-01-31");
  }
  return node.text();
}

std::string read_required(const yaml::Node& entry, const std::string& key) {
  const yaml::Node* value = entry.find(key);
  std::string text = value ? read_literal(*value) : "";
  if (trim(text).empty()) {
    entry.fail("a quarantine needs a '" + key + "'",
               "write it as {test: Suite.Test, reason: why, until: 2026-01-31}");
  }
  return text;
}

}  // namespace

std::vector<Quarantine> read_quarantine(const yaml::Node& node) {
  std::vector<Quarantine> entries;
  for (const yaml::Node& entry : node.one_or_many()) {
    yaml::check_keys(entry, "'quarantine'", {"test", "reason", "until"});
    const yaml::Node* until = entry.find("until");
    entries.push_back({.test = read_required(entry, "test"),
                       .reason = read_required(entry, "reason"),
                       .until = until ? read_date(*until) : ""});
  }
  return entries;
}

}  // namespace assay::matrix
