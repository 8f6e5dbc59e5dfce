// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <pugixml.hpp>
#include <string>
#include <string_view>

namespace assay::ci {

/// An XML file as test runners write it: in UTF-8, UTF-16 or Latin-1, and with bytes that XML
/// forbids. Its values may still hold such bytes, except NUL.
class XmlFile {
 public:
  /// Throws UserError if it is larger than 256 MiB, cut off or not XML.
  XmlFile(std::string_view bytes, std::string name);

  const pugi::xml_document& document() const { return document_; }

  /// Throws a UserError that points at `node`.
  [[noreturn]] void refuse(pugi::xml_node node, const std::string& cause) const;

 private:
  [[noreturn]] void refuse_at(std::ptrdiff_t offset, const std::string& cause,
                              const char* hint) const;

  std::string name_;
  std::string text_;
  pugi::xml_document document_;
};

}  // namespace assay::ci
