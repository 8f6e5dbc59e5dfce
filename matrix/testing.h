// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <gmock/gmock.h>

#include <string>

#include "matrix/project.h"

// What the tests of this library share.
namespace assay::matrix {

/// Parses a file of version 1 with these further lines.
inline Project project_of(const std::string& lines) {
  return parse_project("version: 1\n" + lines, "assay.yaml");
}

/// The problem of the UserError that `action` must throw.
Problem problem_from(const auto& action) {
  try {
    action();
  } catch (const UserError& error) {
    return error.problem();
  }
  ADD_FAILURE() << "no UserError was thrown";
  return {};
}

/// A file that must be refused, and what the user is told.
struct Refusal {
  std::string text;  ///< ASCII, with what must be underlined between « and ».
  std::string cause;
  std::string hint;
};

inline void expect_refused(const Refusal& refusal) {
  const std::string text = replace_all(replace_all(refusal.text, "«", ""), "»", "");
  const auto start = refusal.text.find("«");
  const auto lines_before = split(std::string_view(text).substr(0, start), '\n');

  const Problem problem = problem_from([&] { parse_project(text, "assay.yaml"); });

  SCOPED_TRACE(refusal.text);
  EXPECT_THAT(problem.cause, testing::HasSubstr(refusal.cause));
  EXPECT_THAT(problem.hint, testing::HasSubstr(refusal.hint));
  EXPECT_EQ(problem.place.file, "assay.yaml");
  EXPECT_EQ(problem.place.line, lines_before.size());
  EXPECT_EQ(problem.place.column, lines_before.back().size() + 1);
  EXPECT_EQ(problem.place.length, refusal.text.find("»") - start - std::string("«").size());
  EXPECT_EQ(problem.place.text, split(text, '\n').at(lines_before.size() - 1));
}

}  // namespace assay::matrix
