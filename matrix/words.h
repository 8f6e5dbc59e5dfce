// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "matrix/template.h"

// From text to templates, and from a template to the words of a command.
namespace assay::matrix {

/// Thrown for a mistake in a text, whose place in a file only the caller knows.
class TextError : public UserError {
 public:
  TextError(Problem problem, std::string_view culprit);
  /// The piece of the text to point at.
  const std::string& culprit() const { return culprit_; }

 private:
  std::string culprit_;
};

/// Finds the references in `text`, without judging their names. Throws TextError.
Template parse_template(std::string_view text);

/// Splits at blanks, with a shell's quotes and backslashes. A reference is never split, and one in
/// quotes gives one word even for a list. Throws TextError for what only a shell could carry out.
std::vector<Template> split_words(const Template& command);

/// Stands for a reference in `marked_text`. No argument, and so no template, can hold it.
constexpr char reference_mark = '\0';

/// The template's text, with a `reference_mark` for each of its references.
std::string marked_text(const Template& source);

}  // namespace assay::matrix
