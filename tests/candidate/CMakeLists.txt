# SPDX-License-Identifier: Apache-2.0
assay_library(release_sandbox SOURCES release_sandbox.cpp PUBLIC assay_sandbox)
target_compile_options(assay_release_sandbox PRIVATE -O0)

assay_test(verify SOURCES http_test.cpp source_test.cpp tampering_test.cpp
  LINK assay_release_sandbox DEPENDS assay)
assay_test(validate SOURCES validate_test.cpp LINK assay_release_sandbox DEPENDS assay)

# That one builds all of oprt with no compiler cache.
set_property(TEST validate APPEND PROPERTY ENVIRONMENT GTEST_FILTER=-Validate.Oprt*)
add_test(NAME validate_oprt COMMAND validate_tests --gtest_filter=Validate.Oprt*)
set_tests_properties(validate_oprt PROPERTIES LABELS slow TIMEOUT 7200)
