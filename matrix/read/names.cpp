// SPDX-License-Identifier: Apache-2.0
#include "matrix/read/names.h"

#include <fmt/format.h>

#include "matrix/limits.h"
#include "support/encoding.h"

namespace assay::matrix {
namespace {

using yaml::Node;

bool matches_whole(const Regex& pattern, std::string_view text) {
  const auto match = pattern.first(text);
  return match && match->front().size() == text.size();
}

void check_length(std::string_view name, const yaml::Source& source, yaml::Span span) {
  if (name.size() <= limits::name_bytes) return;
  source.fail(span, fmt::format("a name can have at most {} bytes", limits::name_bytes),
              "choose a shorter one");
}

}  // namespace

std::string read_name(const Node& entry, std::string_view what) {
  static const Regex name(R"([\pL\pN_][\pL\pM\pN_.+-]*)");
  check_length(entry.key, *entry.source, entry.key_span);
  if (!matches_whole(name, entry.key)) {
    entry.fail_at_key(
        fmt::format("{} is not a valid {} name", yaml::in_quotes(entry.key), what),
        "use letters, digits and '_', and after the first character also '-' and '+'");
  }
  return entry.key;
}

std::string read_undotted_name(const Node& entry, std::string_view what) {
  if (contains(entry.key, ".")) {
    entry.fail_at_key(fmt::format("{} is not a valid {} name", yaml::in_quotes(entry.key), what),
                      "a dot separates the parts of ${{ matrix.AXIS.FIELD }}; use '_' instead");
  }
  return read_name(entry, what);
}

void check_value_name(std::string_view name, const yaml::Source& source, yaml::Span span) {
  static const Regex unsafe(R"([,=\pZ\p{Cc}\p{Cf}]|\$\{\{)");
  check_length(name, source, span);
  if (name.empty() || unsafe.found_in(name) || printable(name) != name) {
    source.fail(span,
                fmt::format("{} cannot be an axis value: a cell's id has no room for empty text, "
                            "',', '=', blanks, control characters or references",
                            yaml::in_quotes(name)),
                "give the value a short name and put the text in a field: NAME: {FIELD: TEXT}");
  }
}

bool is_variable_name(std::string_view name) {
  static const Regex pattern(R"([A-Za-z_]\w*)");
  return matches_whole(pattern, name);
}

bool is_cmake_variable_name(std::string_view name) {
  static const Regex pattern(R"(\w[\w./+-]*(?::[A-Z]+)?)");
  return matches_whole(pattern, name);
}

std::string read_literal(const Node& node) {
  if (contains(node.text(), "${{")) {
    node.fail_at("${{", fmt::format("{} takes no references", yaml::in_quotes(node.key)),
                 "write the text itself");
  }
  return node.text();
}

Strings read_patterns(const Node& node) {
  Strings patterns;
  for (const Node& item : node.one_or_many()) {
    if (item.text().empty()) item.fail_type("a name or a pattern");
    patterns.push_back(read_literal(item));
  }
  return patterns;
}

Regex read_regex(const Node& node) {
  const std::string pattern = read_literal(node);
  if (pattern.empty()) node.fail_type("a regular expression");
  try {
    return Regex(pattern);
  } catch (const UserError& error) {
    node.fail(error.problem().cause, error.problem().hint);
  }
}

}  // namespace assay::matrix
