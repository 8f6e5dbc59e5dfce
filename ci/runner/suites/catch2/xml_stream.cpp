// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/suites/catch2/xml_stream.h"

#include <algorithm>

#include "support/text.h"

namespace assay::ci {
namespace {

constexpr std::size_t longest_tag = std::size_t{1} << 20U;
constexpr std::string_view longest_entity = "&quot;";

/// Catch2 writes no other entities.
std::string unescape(std::string_view text) {
  if (!contains(text, "&")) return std::string(text);
  const std::string angled = replace_all(replace_all(text, "&lt;", "<"), "&gt;", ">");
  return replace_all(replace_all(angled, "&quot;", "\""), "&amp;", "&");
}

}  // namespace

void XmlStream::feed(std::string_view bytes) {
  while (!bytes.empty()) {
    if (in_tag_) {
      take_tag(bytes);
    } else {
      take_text(bytes);
    }
  }
}

void XmlStream::take_text(std::string_view& bytes) {
  const std::size_t end = std::min(bytes.find('<'), bytes.size());
  pending_ += bytes.substr(0, end);
  in_tag_ = end < bytes.size();
  bytes.remove_prefix(in_tag_ ? end + 1 : end);
  const std::size_t entity = std::min(pending_.rfind('&'), pending_.size());
  const bool may_be_cut = !in_tag_ && pending_.size() - entity < longest_entity.size();
  const std::size_t whole = may_be_cut ? entity : pending_.size();
  on_text(unescape(std::string_view(pending_).substr(0, whole)));
  pending_.erase(0, whole);
}

void XmlStream::take_tag(std::string_view& bytes) {
  while (in_tag_ && !bytes.empty()) {
    const char c = bytes.front();
    bytes.remove_prefix(1);
    if (c == '"') in_quotes_ = !in_quotes_;
    if (c == '>' && !in_quotes_) {
      on_tag(pending_);
      pending_.clear();
      in_tag_ = false;
    } else if (pending_.size() < longest_tag) {
      pending_ += c;
    }
  }
}

void XmlStream::on_tag(std::string_view tag) {
  if (tag.starts_with('?') || tag.starts_with('!')) return;
  if (tag.starts_with('/')) {
    on_close(tag.substr(1));
    return;
  }
  const std::string_view name = tag.substr(0, tag.find_first_of(" /"));
  Attributes attributes;
  const auto parts = split(tag.substr(name.size()), '"');
  for (std::size_t i = 0; i + 1 < parts.size(); i += 2) {
    attributes.emplace(trim(parts[i].substr(0, parts[i].find('='))), unescape(parts[i + 1]));
  }
  on_open(name, attributes);
  if (tag.ends_with('/')) on_close(name);
}

}  // namespace assay::ci
