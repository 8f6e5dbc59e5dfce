# SPDX-License-Identifier: Apache-2.0
set(OPRT_GOOGLETEST_SOURCE "" CACHE PATH "GoogleTest's source, to build if it is not installed")
if(OPRT_GOOGLETEST_SOURCE)
  set(BUILD_GMOCK OFF)
  set(INSTALL_GTEST OFF)
  add_subdirectory(${OPRT_GOOGLETEST_SOURCE} googletest EXCLUDE_FROM_ALL SYSTEM)
  target_compile_options(gtest PRIVATE -O0)
  if(NOT TARGET GTest::gtest)
    add_library(GTest::gtest ALIAS gtest)
  endif()
else()
  find_package(GTest 1.12 REQUIRED)
endif()

oprt_add_objects(oprt_test_support testing/assertions.cpp testing/cases.cpp testing/suite.cpp)
oprt_configure_tests(oprt_test_support)

# These hold for any back end, so the GPU suite links the same objects.
oprt_add_objects(oprt_operator_tests
  nn/resnet_test.cpp
  ops/activation_test.cpp
  ops/add_test.cpp
  ops/batch_norm_test.cpp
  ops/convolution_test.cpp
  ops/fully_connected_test.cpp
  ops/pooling_test.cpp
  ops/softmax_test.cpp)
oprt_configure_tests(oprt_operator_tests)

function(oprt_add_suite target)
  oprt_add_program(${target} ${ARGN})
  oprt_configure_tests(${target})
  target_link_libraries(${target} PRIVATE oprt_operator_tests oprt_test_support oprt_seeded)
  add_test(NAME ${target} COMMAND ${target})
endfunction()

oprt_add_suite(oprt_tests
  cli/features_test.cpp
  core/environment_test.cpp
  core/error_test.cpp
  core/random_test.cpp
  core/shape_test.cpp
  core/storage_test.cpp
  core/tensor_test.cpp
  dispatch/debug_check_test.cpp
  dispatch/invoke_test.cpp
  engine/engine_test.cpp
  ops/geometry_test.cpp
  testing/axis_guard_test.cpp
  testing/main.cpp
  testing/seeds_test.cpp)
target_link_libraries(oprt_tests PRIVATE oprt_commands)
set_source_files_properties(core/error_test.cpp PROPERTIES
  COMPILE_DEFINITIONS OPRT_HAS_LINE_NUMBERS=${oprt_has_line_numbers})
