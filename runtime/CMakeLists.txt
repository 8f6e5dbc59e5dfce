# SPDX-License-Identifier: Apache-2.0
cmake_minimum_required(VERSION 3.25)
project(oprt VERSION 0.1.0 DESCRIPTION "A small neural-network operator runtime" LANGUAGES CXX)

include(cmake/options.cmake)
include(cmake/targets.cmake)
find_package(nlohmann_json 3.9 REQUIRED)
find_package(Threads REQUIRED)

# Unoptimised, these would make Debug suites crawl.
oprt_find_sources(numeric_sources ops)
list(APPEND numeric_sources core/elements.cpp core/random.cpp core/tensor.cpp dispatch/debug_check.cpp)
oprt_optimise(${numeric_sources})

oprt_find_sources(native_sources backends/native)
oprt_optimise(${native_sources})
set_property(SOURCE ${native_sources} APPEND PROPERTY COMPILE_OPTIONS -fopenmp-simd -fno-trapping-math)

oprt_find_sources(sources autograd backends backends/native core dispatch engine graph nn ops)
add_library(oprt STATIC ${sources})
add_library(oprt::oprt ALIAS oprt)
oprt_configure(oprt)
target_include_directories(oprt INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(oprt INTERFACE cxx_std_20)
target_link_libraries(oprt PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> Threads::Threads ${CMAKE_DL_LIBS})
set_property(TARGET oprt PROPERTY OPRT_DEPENDENCIES Threads)
include(cmake/libbacktrace.cmake)

add_subdirectory(onnx)

oprt_find_sources(command_sources cli cli/bench)
list(REMOVE_ITEM command_sources cli/main.cpp)
oprt_add_objects(oprt_commands ${command_sources})
set_property(SOURCE cli/command.cpp PROPERTY COMPILE_DEFINITIONS OPRT_VERSION="${PROJECT_VERSION}")
oprt_add_program(oprt_cli cli/main.cpp)
set_target_properties(oprt_cli PROPERTIES OUTPUT_NAME oprt)
target_link_libraries(oprt_cli PRIVATE oprt_commands)

if(OPRT_BUILD_TESTS OR OPRT_BUILD_TUTORIALS)
  oprt_add_objects(oprt_seeded testing/axis_guard.cpp testing/seeds.cpp)
endif()
if(OPRT_BUILD_TESTS)
  enable_testing()
  include(cmake/tests.cmake)
  add_subdirectory(formulas)
  add_subdirectory(large)
endif()
if(OPRT_BUILD_TUTORIALS)
  add_subdirectory(tutorials)
endif()

add_subdirectory(options)

# A back end is an object library, so that its include paths reach no other file.
if(USE_ONEDNN)
  add_subdirectory(backends/onednn)
else()
  target_sources(oprt PRIVATE backends/absent/onednn.cpp)
endif()
if(USE_CUDA)
  include(cmake/enable_cuda.cmake)
  add_subdirectory(backends/cuda)
else()
  target_sources(oprt PRIVATE backends/absent/cuda.cpp)
endif()

if(OPRT_INSTALL)
  include(cmake/install.cmake)
endif()
