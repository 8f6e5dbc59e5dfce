// SPDX-License-Identifier: Apache-2.0
#include "release/candidate/listing.h"

#include <map>

#include "support/regex.h"
#include "support/text.h"
#include "support/url.h"

namespace assay::release {

std::vector<Listed> read_listing(std::string_view page, const std::string& url) {
  static const Regex anchor(
      R"re((?is)<(?:a|file|dir)\s(?:[^>]*?\s)?href\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+)))re");
  const std::string folder = percent_decoded(resolve_url(url, ""));
  std::map<std::string, Listed> found;
  while (const auto match = anchor.first(page)) {
    std::string link;
    for (std::size_t group = 1; group < match->size(); ++group) link += (*match)[group];
    page.remove_prefix(static_cast<std::size_t>(match->front().end() - page.begin()));
    const std::string target = resolve_url(url, replace_all(link, "&amp;", "&"));
    std::string name = percent_decoded(target);
    if (contains(target, "?") || !name.starts_with(folder)) continue;
    name.erase(0, folder.size());
    const bool is_folder = name.ends_with('/');
    if (is_folder) name.pop_back();
    const bool is_one_name = name.find_first_of(std::string_view("/\0", 2)) == std::string::npos;
    if (is_one_name && !name.empty() && name != "." && name != "..") {
      found.try_emplace(name, Listed{.name = name, .url = target, .is_folder = is_folder});
    }
  }
  std::vector<Listed> entries;
  entries.reserve(found.size());
  for (auto& entry : found) entries.push_back(std::move(entry.second));
  return entries;
}

}  // namespace assay::release
