// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>
#include <vector>

#include "matrix/draft/part.h"

// What the names of a project's options say.
namespace assay::matrix::draft {

/// Whether the name is like FOO_BUILD_TESTS or NO_TESTS, and unlike FOO_SLOW_TESTS.
bool is_test_switch(const std::string& name);

/// Adds to `part.define` what turns the ordinary tests on. With `even_if_on`, defaults do not
/// count.
void turn_tests_on(Part& part, bool even_if_on);

struct Offer {
  std::string axis;
  Switch option;
};

/// The first few switches that change what is built or how, each with a free name for an axis.
std::vector<Offer> offered_axes(const Part& part);

}  // namespace assay::matrix::draft
