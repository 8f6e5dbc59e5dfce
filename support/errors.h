// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace assay {

/// Where in a user's file something stands. Lines and columns count from 1; 0 means unknown.
struct Place {
  std::string file;
  int line = 0;
  int column = 0;
  int length = 1;    ///< Characters to underline.
  std::string text;  ///< The whole line, to show above the underline.
};

struct Problem {
  Place place;
  std::string cause;
  std::string hint;  ///< What to do next. May be empty.
};

/// An error that ends a command. Only `cli` turns one into text and an exit code.
class Error : public std::runtime_error {
 public:
  explicit Error(Problem problem);
  const Problem& problem() const { return problem_; }

 private:
  Problem problem_;
};

/// Wrong usage or input: exit 2.
class UserError : public Error {
 public:
  using Error::Error;
};

/// Work that could not be completed, such as a write to a full disk: exit 3.
class WorkError : public Error {
 public:
  using Error::Error;
};

/// Throws a WorkError "cannot ACTION SUBJECT: <what errno says>".
[[noreturn]] void throw_errno(std::string_view action, std::string_view subject = {});

}  // namespace assay
