# SPDX-License-Identifier: Apache-2.0
target_sources(assay_runner PRIVATE cmake_regex.cpp ctest.cpp description.cpp rules.cpp)
