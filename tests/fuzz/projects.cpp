// SPDX-License-Identifier: Apache-2.0
#include "matrix/selection.h"
#include "tests/fuzz/target.h"

namespace assay::fuzz {
namespace {

Strings seeds() {
  return {R"(version: 1
matrix:
  simd: [off, on]
  cc: {gcc: {cxx: g++}, clang: {cxx: clang++}}
build: {system: cmake, define: {SIMD: "${{ matrix.simd }}", CXX: "${{ matrix.cc.cxx }}"}}
suites:
  unit: &unit {kind: gtest, run: "${{ build.dir }}/unit", timeout: 2m, needs: {memory: 1GiB}}
  more: {<<: *unit, retries: 1}
)"};
}

void check(std::string_view input) {
  const matrix::Project project = matrix::parse_project(input, "assay.yaml");
  // A large covering array takes a second, which would starve the search.
  if (matrix::count_cells(project.matrix) > 200) return;
  require(!matrix::select(project, {}).cells.empty(), "a selection has a cell");
}

}  // namespace

Target projects() {
  return {.seeds = seeds, .check = check};
}

}  // namespace assay::fuzz
