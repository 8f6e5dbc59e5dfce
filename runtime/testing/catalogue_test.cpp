// SPDX-License-Identifier: Apache-2.0
#include <filesystem>
#include <fstream>
#include <set>

#include "testing/examples.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

/// The functions in the public headers of operators that give tensors.
std::set<std::string> public_operators() {
  std::set<std::string> names;
  for (const auto& header : std::filesystem::directory_iterator(OPRT_OPERATOR_HEADERS)) {
    std::ifstream in(header.path());
    for (std::string line; std::getline(in, line);) {
      const std::size_t space = line.find(' ');
      const std::size_t bracket = line.find('(');
      if (space == 0 || bracket == std::string::npos || line.starts_with("//") ||
          line.starts_with("std::int64_t") || line.find("operator") != std::string::npos) {
        continue;
      }
      names.insert(line.substr(space + 1, bracket - space - 1));
    }
  }
  return names;
}

// Examples are what give an operator its gradient, kernel, bad input and large shape tests.
TEST(OperatorCatalogue, HasASmallAndALargeExampleOfEveryPublicOperator) {
  if (!std::filesystem::exists(OPRT_OPERATOR_HEADERS)) GTEST_SKIP() << "the source is gone";
  std::set<std::string> missing = public_operators();
  ASSERT_GT(missing.size(), 100);
  missing.erase("activation");  // It only calls one of the others.
  missing.erase("arange");      // It has no input that could be a placeholder.
  for (const OperatorExamples& examples : catalogue()) {
    if (examples.large) missing.erase(examples.name.substr(0, examples.name.find('/')));
  }
  EXPECT_EQ(missing, std::set<std::string>());
}

}  // namespace
}  // namespace oprt::test
