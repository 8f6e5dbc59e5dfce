// SPDX-License-Identifier: Apache-2.0
#include <iostream>

#include "cli/command.h"

int main(int argc, char** argv) {
  return oprt::cli::run_command({argv + 1, argv + argc}, std::cout, std::cerr);
}
