// SPDX-License-Identifier: Apache-2.0
#include "core/text_file.h"

#include <iconv.h>

#include <cerrno>
#include <fstream>
#include <optional>
#include <sstream>
#include <system_error>

#include "core/text.h"
#include "oprt/error.h"

namespace oprt {
namespace {

std::optional<std::string> from_utf16(std::string bytes) {
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
  std::string text(2 * bytes.size(), '\0');
  char* from = bytes.data();
  char* to = text.data();
  std::size_t left = bytes.size();
  std::size_t room = text.size();
  iconv(converter, &from, &left, &to, &room);
  iconv_close(converter);
  if (left > 0) return std::nullopt;
  return text.substr(0, text.size() - room);
}

std::string read_text(const std::string& path) {
  const auto failure = [&](std::string_view cause) {
    return Error(concat("cannot read '", path, "': ", cause));
  };
  std::ifstream file(path, std::ios::binary);
  std::string bytes(largest_text_file + 1, '\0');
  file.read(bytes.data(), std::ssize(bytes));
  if (!file && !file.eof()) throw failure(std::generic_category().message(errno));
  bytes.resize(file.gcount());
  if (bytes.size() > largest_text_file) throw failure("it is larger than 4 MiB");
  const bool is_utf16 = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
  const auto text =
      is_utf16 ? from_utf16(bytes) : bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0);
  if (!text || text->find('\0') != std::string::npos)
    throw failure("it is not text; save it as UTF-8");
  return *text;
}

}  // namespace

std::vector<std::string> read_lines(const std::string& path) {
  std::istringstream text(read_text(path));
  std::vector<std::string> lines;
  for (std::string line; std::getline(text, line);)
    lines.push_back(line.erase(line.find_last_not_of(" \t\r") + 1));
  while (!lines.empty() && lines.back().empty()) lines.pop_back();
  return lines;
}

}  // namespace oprt
