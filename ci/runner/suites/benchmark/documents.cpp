// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/suites/benchmark/documents.h"

#include <algorithm>

#include "support/regex.h"
#include "support/text.h"

namespace assay::ci {
namespace {

/// The length of the string that `text` starts with. 0 if its line ends first.
std::size_t length_of_string(std::string_view text) {
  for (std::size_t i = 1; i < text.size() && text[i] != '\n'; ++i) {
    if (text[i] == '"') return i + 1;
    if (text[i] == '\\') ++i;
  }
  return 0;
}

/// Moves an object from the front of `rest`, as far as it consists of JSON's words.
std::string take_object(std::string_view& rest) {
  static const Regex plain(R"(\A(?:true|false|null|-?\d[\d.eE+-]*)\z)");
  static const Regex not_finite(R"((?i)\A-?(?:nan|inf|infinity)\z)");
  constexpr std::string_view punctuation = "{}[]:, \t\r\n";
  std::string object;
  for (int depth = 0; !rest.empty() && (depth > 0 || object.empty());) {
    std::string_view word = rest.substr(0, 1);
    std::string_view spelling = word;
    if (word == "\"") {
      spelling = word = rest.substr(0, length_of_string(rest));
      if (word.empty()) break;
    } else if (contains(punctuation, word)) {
      depth += static_cast<int>(word == "{") - static_cast<int>(word == "}");
    } else {
      word = rest.substr(0, rest.find_first_of(punctuation));
      spelling = not_finite.found_in(word) ? "null" : word;
      if (!plain.found_in(spelling)) break;
    }
    object += spelling;
    rest.remove_prefix(word.size());
  }
  return object;
}

}  // namespace

std::vector<EmbeddedJson> find_benchmark_documents(std::string_view output) {
  static const Regex opening(R"(\{\s*")");
  static const Regex telling(R"("benchmarks"\s*:\s*\[|\A\{\s*"context"\s*:\s*\{\s*"date")");
  std::vector<EmbeddedJson> documents;
  int line = 1;
  while (const auto match = opening.first(output)) {
    const auto noise =
        output.substr(0, static_cast<std::size_t>((*match)[0].data() - output.data()));
    line += static_cast<int>(std::ranges::count(noise, '\n'));
    output.remove_prefix(noise.size());
    EmbeddedJson document{.text = take_object(output), .line = line};
    line += static_cast<int>(std::ranges::count(document.text, '\n'));
    if (telling.found_in(document.text)) documents.push_back(std::move(document));
  }
  return documents;
}

}  // namespace assay::ci
