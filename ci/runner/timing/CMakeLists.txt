# SPDX-License-Identifier: Apache-2.0
target_sources(assay_runner PRIVATE comparison.cpp contender.cpp ratio.cpp rounds.cpp)

assay_test(timing SOURCES timing_test.cpp ../suites/benchmark/measurements_test.cpp
  LINK assay_runner)
