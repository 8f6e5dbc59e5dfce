// SPDX-License-Identifier: Apache-2.0
#include "cli/bench/cases.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <sstream>

#include "core/text.h"
#include "core/text_file.h"
#include "oprt/error.h"

namespace oprt::cli {
namespace {

std::int64_t parse_integer(std::string_view word) {
  if (word == "true" || word == "false") return word == "true" ? 1 : 0;
  std::int64_t value = 0;
  const auto [stop, error] = std::from_chars(word.begin(), word.end(), value);
  if (error != std::errc() || stop != word.end()) {
    throw Error(concat("'", word, "' is not a whole number"));
  }
  return value;
}

/// In lower case, without its comment, and with blanks for the punctuation of a shape.
std::string plain(std::string line) {
  line.resize(std::min(line.size(), line.find('#')));
  char before = ' ';
  for (char& c : line) {
    c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    if (c == ',' || c == '(' || c == ')' || (c == 'x' && std::isdigit(before) != 0)) c = ' ';
    before = c;
  }
  return line;
}

void parse_arguments(std::istream& words, BenchCase& c) {
  std::vector<std::int64_t> lengths;
  for (std::string word; words >> word;) {
    const std::size_t equals = word.find('=');
    if (equals == std::string::npos) {
      lengths.push_back(parse_integer(word));
    } else {
      c.attributes[word.substr(0, equals)] = parse_integer(word.substr(equals + 1));
    }
  }
  if (lengths.empty()) throw Error(concat(c.op, " needs a shape, such as 32,3,256,256"));
  c.shape = Shape(lengths);
}

}  // namespace

std::string BenchCase::name() const {
  std::string text = op;
  for (std::size_t axis = 0; axis < shape.rank(); ++axis) {
    text += concat(axis == 0 ? "/" : "x", shape[axis]);
  }
  for (const auto& [key, value] : attributes) text += concat("/", key, ":", value);
  return text;
}

std::vector<BenchCase> parse_cases(std::string_view text, std::string_view file) {
  std::vector<BenchCase> cases;
  std::istringstream lines{std::string(text)};
  int number = 0;
  for (std::string line; std::getline(lines, line);) {
    BenchCase c{.op = {}, .shape = {}, .attributes = {}, .place = concat(file, ":", ++number)};
    std::istringstream words(plain(line));
    if (!(words >> c.op)) continue;
    try {
      parse_arguments(words, c);
    } catch (const Error& error) {
      throw Error(concat(c.place, ": ", error.message()));
    }
    cases.push_back(std::move(c));
  }
  if (cases.empty()) throw Error(concat(file, ": it names no operator"));
  return cases;
}

std::vector<BenchCase> read_cases(const std::string& path) {
  std::string text;
  for (const std::string& line : read_lines(path)) text.append(line) += '\n';
  return parse_cases(text, path);
}

}  // namespace oprt::cli
