# SPDX-License-Identifier: Apache-2.0
cmake_minimum_required(VERSION 3.25)
project(oprt VERSION 0.1.0 DESCRIPTION "A small neural-network operator runtime" LANGUAGES CXX)

include(cmake/options.cmake)
include(cmake/targets.cmake)
find_package(Threads REQUIRED)

# The reference kernels and the debug check: unoptimised, they would make Debug suites crawl.
set(numeric_sources
  core/random.cpp
  dispatch/debug_check.cpp
  ops/activation.cpp
  ops/add.cpp
  ops/batch_norm.cpp
  ops/convolution.cpp
  ops/fully_connected.cpp
  ops/pooling.cpp
  ops/softmax.cpp
  ops/sum.cpp)
set_source_files_properties(${numeric_sources} PROPERTIES
  COMPILE_OPTIONS $<$<NOT:$<CONFIG:Release>>:-O2>)

add_library(oprt STATIC
  ${numeric_sources}
  backends/backends.cpp
  backends/size_guard.cpp
  core/debug_info.cpp
  core/dtype.cpp
  core/environment.cpp
  core/error.cpp
  core/settings.cpp
  core/shape.cpp
  core/stack_trace.cpp
  core/storage.cpp
  core/tensor.cpp
  core/text.cpp
  dispatch/dispatch.cpp
  dispatch/invoke.cpp
  dispatch/operator.cpp
  engine/engine.cpp
  engine/global_engine.cpp
  nn/resnet.cpp
  ops/geometry.cpp)
add_library(oprt::oprt ALIAS oprt)
oprt_configure(oprt)
target_include_directories(oprt INTERFACE include)
target_compile_features(oprt INTERFACE cxx_std_20)
target_link_libraries(oprt PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
include(cmake/libbacktrace.cmake)

oprt_add_objects(oprt_commands cli/features.cpp)
oprt_add_program(oprt_cli cli/main.cpp)
set_target_properties(oprt_cli PROPERTIES OUTPUT_NAME oprt)
target_link_libraries(oprt_cli PRIVATE oprt_commands)

if(OPRT_BUILD_TESTS OR OPRT_BUILD_TUTORIALS)
  oprt_add_objects(oprt_seeded testing/axis_guard.cpp testing/seeds.cpp)
endif()
if(OPRT_BUILD_TESTS)
  enable_testing()
  include(cmake/tests.cmake)
endif()
if(OPRT_BUILD_TUTORIALS)
  add_subdirectory(tutorials)
endif()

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
