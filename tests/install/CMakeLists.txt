# SPDX-License-Identifier: Apache-2.0
assay_test(install SOURCES install_test.cpp schema_test.cpp
  LINK assay_sandbox DEPENDS assay reference)
set_property(TEST install APPEND PROPERTY ENVIRONMENT GTEST_FILTER=-*FetchContent*)
add_test(NAME fetch_content COMMAND install_tests --gtest_filter=*FetchContent*)
set_tests_properties(fetch_content PROPERTIES LABELS slow TIMEOUT 7200)
