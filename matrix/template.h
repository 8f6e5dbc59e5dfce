// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "support/errors.h"
#include "support/text.h"

namespace assay::matrix {

/// Gives the value of a name such as "matrix.cc.args" or "build.dir": one string for a scalar,
/// any number for a list.
using Lookup = std::function<Strings(std::string_view name)>;

/// Text with `${{ name }}` references in it. Values that go in are never expanded again.
struct Template {
  struct Part {
    std::string text;  ///< Literal text, or the name referred to.
    bool is_reference = false;
  };
  std::vector<Part> parts;
  Place place;

  /// One string. A list's items are joined with spaces.
  std::string text(const Lookup& lookup) const;
  /// One word, but a word for each item if the template is nothing but a reference.
  Strings words(const Lookup& lookup) const;
  /// The names referred to, in order.
  Strings references() const;
};

Strings expand_words(const std::vector<Template>& templates, const Lookup& lookup);

/// The value of `run:` (already split into words), or of `shell:` (one template).
struct CommandTemplate {
  std::vector<Template> words;
  bool shell = false;

  bool empty() const { return words.empty(); }
  /// The arguments to start. For `shell:` they run /bin/sh, and no value can become shell syntax,
  /// wherever in the script it stands.
  Strings argv(const Lookup& lookup) const;
};

}  // namespace assay::matrix
