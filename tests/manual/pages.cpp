// SPDX-License-Identifier: Apache-2.0
#include "tests/manual/pages.h"

#include "tests/sandbox.h"

namespace assay::test {

Strings page_names() {
  Strings names;
  for (const char* pattern : {"/*.md", "/docs/*.md"}) {
    for (const auto& path : expand_glob(escape_glob(source_root().native()) + pattern))
      names.push_back(path.lexically_relative(source_root()));
  }
  return names;
}

std::vector<CodeBlock> code_blocks(const std::string& page_name) {
  const std::string text = read_file(source_root() / page_name);
  std::vector<CodeBlock> blocks;
  bool is_inside = false;
  std::string_view previous;
  for (const auto line : split_lines(text)) {
    if (line.starts_with("```")) {
      is_inside = !is_inside;
      if (is_inside) {
        blocks.push_back({.language = std::string(line.substr(3)),
                          .is_excused = previous.starts_with("<!-- not run: ")});
      }
    } else if (is_inside) {
      blocks.back().lines.emplace_back(line);
    }
    previous = line;
  }
  return blocks;
}

}  // namespace assay::test
