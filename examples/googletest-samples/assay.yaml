# SPDX-License-Identifier: Apache-2.0
# The samples of GoogleTest, from Debian's googletest package, with no change to their source.
version: 1
name: googletest-samples

matrix:
  build_type: [Release, Debug]
  shared: [off, on]

build:
  system: cmake
  source: /usr/src/googletest
  define:
    CMAKE_BUILD_TYPE: ${{ matrix.build_type }}
    BUILD_SHARED_LIBS: ${{ matrix.shared }}
    BUILD_GMOCK: off
    gtest_build_samples: on
  needs: {files: [/usr/src/googletest/CMakeLists.txt]}

suites:
  samples:
    kind: gtest
    each: ${{ build.dir }}/googletest/sample*_unittest
    timeout: 30s
    expect_fail: [sample9_unittest/CustomOutputTest.Fails]
