// SPDX-License-Identifier: Apache-2.0
#include "matrix/template.h"

#include "matrix/shell_script.h"

namespace assay::matrix {

std::string Template::text(const Lookup& lookup) const {
  std::string result;
  for (const Part& part : parts) {
    result += part.is_reference ? join(lookup(part.text), " ") : part.text;
  }
  return result;
}

Strings Template::words(const Lookup& lookup) const {
  if (parts.size() == 1 && parts[0].is_reference) return lookup(parts[0].text);
  return {text(lookup)};
}

Strings Template::references() const {
  Strings names;
  for (const Part& part : parts) {
    if (part.is_reference) names.push_back(part.text);
  }
  return names;
}

Strings expand_words(const std::vector<Template>& templates, const Lookup& lookup) {
  Strings result;
  for (const Template& item : templates) {
    const Strings words = item.words(lookup);
    result.insert(result.end(), words.begin(), words.end());
  }
  return result;
}

Strings CommandTemplate::argv(const Lookup& lookup) const {
  if (!shell || empty()) return expand_words(words, lookup);
  // The last word is the script's $0, so that whatever a caller appends is its "$@".
  return {"/bin/sh", "-c", shell_script(words.front(), lookup), "sh"};
}

}  // namespace assay::matrix
