// SPDX-License-Identifier: Apache-2.0
#include "testing/suite.h"

int main(int argc, char** argv) {
  return oprt::test::run_suite(argc, argv, oprt::Backend::cuda);
}
