// SPDX-License-Identifier: Apache-2.0
#include "tutorials/text_file.h"

#include <cerrno>
#include <fstream>
#include <stdexcept>

#include "core/text.h"

namespace oprt::tutorial {

std::vector<std::string> read_lines(const std::filesystem::path& file) {
  const auto failure = [&](std::string_view cause) {
    return std::runtime_error(concat("cannot read '", file.string(), "': ", cause));
  };
  std::ifstream in(file, std::ios::binary);
  std::vector<std::string> lines;
  for (std::string line; std::getline(in, line);) {
    if (line.find('\0') != std::string::npos) throw failure("it is not UTF-8 text");
    if (lines.empty() && line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);
    line.erase(line.find_last_not_of(" \t\r") + 1);
    lines.push_back(line);
  }
  if (!in.eof()) throw failure(std::generic_category().message(errno));
  while (!lines.empty() && lines.back().empty()) lines.pop_back();
  return lines;
}

}  // namespace oprt::tutorial
