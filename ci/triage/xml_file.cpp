// SPDX-License-Identifier: Apache-2.0
#include "ci/triage/xml_file.h"

#include <algorithm>

#include "ci/triage/junit.h"
#include "support/characters.h"
#include "support/encoding.h"
#include "support/errors.h"
#include "support/regex.h"
#include "support/text.h"
#include "support/units.h"

namespace assay::ci {
namespace {

constexpr const char* wrong_file = "name the JUnit report that a test runner wrote";

std::string as_utf8(std::string_view bytes) {
  static const Regex latin1(
      R"((?i)\A\s*<\?xml[^>]*encoding\s*=\s*["'](?:iso-8859-1|latin-?1|windows-1252|cp1252)["'])");
  static const Regex nul_reference("&#x?0+;");
  // A file with a BOM, or in UTF-16, was saved again, and its declaration does not match.
  std::string text = latin1.found_in(bytes) ? decode_text(from_latin1(bytes)) : decode_text(bytes);
  // A NUL would end the file, or the value, early.
  constexpr std::string_view replacement = "\xEF\xBF\xBD";
  return nul_reference.replace(replace_all(text, std::string(1, '\0'), replacement), replacement);
}

}  // namespace

XmlFile::XmlFile(std::string_view bytes, std::string name) : name_(std::move(name)) {
  if (bytes.size() > largest_xml_file) {
    throw UserError({.place = {.file = name_},
                     .cause = "the file is larger than " + format_size(largest_xml_file),
                     .hint = "have the runner write several files, or keep less output in it"});
  }
  text_ = as_utf8(bytes);
  if (trim(text_).empty())
    throw UserError(
        {.place = {.file = name_},
         .cause = "the file is empty",
         .hint = "the runner may have been killed before it wrote it; look at its log"});
  // Line ends in an attribute stay, since some runners write a message there as it is.
  constexpr unsigned options = pugi::parse_cdata | pugi::parse_escapes;
  const auto result =
      document_.load_buffer(text_.data(), text_.size(), options, pugi::encoding_utf8);
  if (result) return;
  if (result.status == pugi::status_no_document_element)
    refuse_at(0, "the file holds no XML", wrong_file);
  const bool is_at_end =
      text_.find('>', static_cast<std::size_t>(result.offset) + 1) == std::string::npos;
  refuse_at(
      result.offset,
      std::string(is_at_end ? "the XML is cut off or broken at its end: " : "the XML is broken: ") +
          to_lower(result.description()),
      "its runner may have been killed while it wrote it; use the runner's log instead");
}

void XmlFile::refuse(pugi::xml_node node, const std::string& cause) const {
  refuse_at(node.offset_debug(), cause, wrong_file);
}

void XmlFile::refuse_at(std::ptrdiff_t offset, const std::string& cause, const char* hint) const {
  const auto before = std::string_view(text_).substr(0, static_cast<std::size_t>(offset));
  const std::size_t line_start = before.rfind('\n') + 1;
  throw UserError({.place = {.file = name_,
                             .line = static_cast<int>(std::ranges::count(before, '\n')) + 1,
                             .column = static_cast<int>(before.size() - line_start) + 1},
                   .cause = cause,
                   .hint = hint});
}

}  // namespace assay::ci
