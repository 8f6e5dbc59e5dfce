# SPDX-License-Identifier: Apache-2.0
set(subjects "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/subjects")
# In a file rather than a macro, so that clones in different folders share the compiler cache.
file(WRITE "${subjects}/source-root" "${ASSAY_ROOT}")

add_executable(gtest_zoo subjects/gtest_zoo.cpp)
target_link_libraries(gtest_zoo PRIVATE assay_options GTest::gtest)
target_compile_options(gtest_zoo PRIVATE -O0 -g1)
set_target_properties(gtest_zoo PROPERTIES ASSAY_UNSANITIZED ON RUNTIME_OUTPUT_DIRECTORY "${subjects}")

assay_library(sandbox SOURCES sandbox.cpp web_server.cpp
  PUBLIC assay_support GTest::gmock nlohmann_json::nlohmann_json)
target_compile_options(assay_sandbox PRIVATE -O0)

assay_test(end_to_end
  SOURCES build_test.cpp cli_test.cpp command_suite_test.cpp gtest_suite_test.cpp repro_test.cpp
          run_options_test.cpp verdict_test.cpp
  LINK assay_sandbox DEPENDS assay gtest_zoo)
assay_test(setup SOURCES cell_from_test.cpp init_test.cpp LINK assay_sandbox DEPENDS assay)
assay_test(build_systems SOURCES build_systems_test.cpp LINK assay_sandbox DEPENDS assay)
assay_test(running
  SOURCES ctest_suite_test.cpp foreign_runner_test.cpp hardship_test.cpp scheduling_test.cpp
  LINK assay_sandbox DEPENDS assay gtest_zoo)
assay_test(benchmark_suite SOURCES benchmark_suite_test.cpp LINK assay_sandbox DEPENDS assay)
assay_test(meson_suite SOURCES meson_suite_test.cpp LINK assay_sandbox DEPENDS assay)
assay_test(examples SOURCES examples_test.cpp LINK assay_sandbox DEPENDS assay)
assay_test(real_projects SOURCES slow/projects_test.cpp LINK assay_sandbox DEPENDS assay)
set_tests_properties(real_projects PROPERTIES LABELS slow TIMEOUT 7200)
assay_test(incidents SOURCES slow/incidents_test.cpp LINK assay_sandbox DEPENDS assay)
set_tests_properties(incidents PROPERTIES LABELS slow TIMEOUT 7200)
add_test(NAME incident_patches COMMAND incidents_tests --gtest_filter=IncidentPatches.*)
assay_test(init_projects SOURCES slow/init_projects_test.cpp LINK assay_sandbox DEPENDS assay)
set_tests_properties(init_projects PROPERTIES LABELS slow TIMEOUT 7200)

assay_test(pytest_suite SOURCES pytest_suite_test.cpp LINK assay_sandbox DEPENDS assay)

# The zoo is built with the Catch2 that is installed: v2 on Debian 12, or v3 given CMAKE_PREFIX_PATH.
assay_test(catch2_suite SOURCES catch2_suite_test.cpp LINK assay_sandbox DEPENDS assay)
find_package(Catch2 QUIET)
if(Catch2_FOUND)
  add_executable(catch2_zoo subjects/catch2_zoo.cpp)
  target_link_libraries(catch2_zoo PRIVATE Catch2::Catch2)
  target_compile_options(catch2_zoo PRIVATE -O0 -g1)
  set_target_properties(catch2_zoo PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${subjects}")
  add_dependencies(catch2_suite_tests catch2_zoo)
endif()

add_subdirectory(backports)
add_subdirectory(candidate)
add_subdirectory(containers)
add_subdirectory(faults)
add_subdirectory(formats)
add_subdirectory(html)
add_subdirectory(install)
add_subdirectory(investigate)
add_subdirectory(manual)
add_subdirectory(pipeline)
add_subdirectory(triage)
add_subdirectory(votes)
