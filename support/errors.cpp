// SPDX-License-Identifier: Apache-2.0
#include "support/errors.h"

#include <cerrno>
#include <system_error>
#include <utility>

#include "support/advice.h"

namespace assay {

Error::Error(Problem problem) : std::runtime_error(problem.cause), problem_(std::move(problem)) {}

void throw_errno(std::string_view action, std::string_view subject) {
  const int error = errno;
  std::string cause = "cannot " + std::string(action);
  if (!subject.empty()) cause += " " + std::string(subject);
  throw WorkError(
      {.cause = cause + ": " + std::generic_category().message(error), .hint = advice_for(error)});
}

}  // namespace assay
