# SPDX-License-Identifier: Apache-2.0
version: 1
name: faults

matrix:
  prefetch: [off, on]
  build_type: [Release, Debug]

build:
  system: cmake
  define:
    USE_PREFETCH: ${{ matrix.prefetch }}
    CMAKE_BUILD_TYPE: ${{ matrix.build_type }}

seeds:
  module: FAULTS_MODULE_SEED
  test: FAULTS_TEST_SEED

suites:
  unit:
    kind: gtest
    run: ${{ build.dir }}/faults_tests
    timeout: 2s
