# SPDX-License-Identifier: Apache-2.0
add_library(failing_calls MODULE failing_calls.cpp)
target_link_libraries(failing_calls PRIVATE assay_options ${CMAKE_DL_LIBS})
set_target_properties(failing_calls PROPERTIES ASSAY_UNSANITIZED ON LIBRARY_OUTPUT_DIRECTORY "${subjects}")

assay_test(faults
  SOURCES calls_test.cpp downloads_test.cpp kill_test.cpp limits_test.cpp places_test.cpp
          saved_files_test.cpp
  LINK assay_release_sandbox DEPENDS assay failing_calls gtest_zoo)
add_test(NAME every_fault COMMAND faults_tests --gtest_filter=*Failing*:Killed.*)
set_tests_properties(every_fault PROPERTIES LABELS slow TIMEOUT 7200 ENVIRONMENT ASSAY_TESTS_EVERY_FAULT=1)
