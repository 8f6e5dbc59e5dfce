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

oprt_add_objects(oprt_test_support
  testing/assertions.cpp
  testing/coordinates.cpp
  testing/draw.cpp
  testing/example_tests.cpp
  testing/examples.cpp
  testing/gradient_check.cpp
  testing/kernel_coverage.cpp
  testing/suite.cpp)
oprt_configure_tests(oprt_test_support)

# These hold for any back end, so the GPU suite links the same objects.
oprt_find_tests(operator_tests autograd graph nn ops)
oprt_add_objects(oprt_operator_tests ${operator_tests})
oprt_configure_tests(oprt_operator_tests)

function(oprt_add_suite target)
  oprt_add_program(${target} ${ARGN})
  oprt_configure_tests(${target})
  target_link_libraries(${target} PRIVATE oprt_operator_tests oprt_test_support oprt_seeded)
  oprt_add_test(${target} ${target})
endfunction()

oprt_find_tests(host_tests backends/native cli core dispatch engine testing)
oprt_add_suite(oprt_tests ${host_tests} testing/main.cpp)
target_link_libraries(oprt_tests PRIVATE oprt_commands)
set_source_files_properties(core/error_test.cpp PROPERTIES
  COMPILE_DEFINITIONS OPRT_HAS_LINE_NUMBERS=${oprt_has_line_numbers})
set_source_files_properties(testing/catalogue_test.cpp PROPERTIES
  COMPILE_DEFINITIONS OPRT_OPERATOR_HEADERS="${PROJECT_SOURCE_DIR}/include/oprt/ops")

if(oprt_has_onnx)
  target_sources(oprt_tests PRIVATE onnx/conformance_test.cpp onnx/model_test.cpp)
  set(OPRT_ONNX_CORPUS ${PROJECT_SOURCE_DIR}/../../shared/corpus/onnx CACHE PATH
    "Real models in ONNX's test layout. Their test skips without them")
  set_source_files_properties(onnx/conformance_test.cpp PROPERTIES
    COMPILE_DEFINITIONS OPRT_ONNX_CORPUS="${OPRT_ONNX_CORPUS}")
endif()
