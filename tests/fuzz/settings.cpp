// SPDX-License-Identifier: Apache-2.0
#include "matrix/settings/mapping.h"
#include "tests/fuzz/target.h"

namespace assay::fuzz {
namespace {

Strings seeds() {
  return {"USE_CUDA = 1\nexport CC := gcc # why\nCC += -O2 \\\n  -g\n",
          "A ?= 1\nifeq ($(A), 1)\nUSE_CUDA = ${A}\nelse ifdef B\nUSE_CUDA = 0\nendif\n",
          "define X\n$(shell id)\nendef\noverride USE_CUDA := $(strip $(if $(Y),0,1))\n"
          "Z = $(subst a,b,$(filter a%,$(X:a=b)))\ninclude more.mk\nall: x\n\ty=1\n"};
}

void check(std::string_view input) {
  static const matrix::Project project = matrix::parse_project(R"(version: 1
matrix: {cuda: [off, on], cc: [gcc, clang]}
build:
  system: make
  define: {USE_CUDA: "${{ matrix.cuda }}", CC: "${{ matrix.cc }}"}
)",
                                                               "assay.yaml");
  const matrix::Mapping mapping =
      matrix::map_settings(project, matrix::read_settings(input, "config.mk"), {});
  require(mapping.cell.id().starts_with("cuda=o"), "the cell is one of the project's");
}

}  // namespace

Target settings() {
  return {.seeds = seeds, .check = check};
}

}  // namespace assay::fuzz
