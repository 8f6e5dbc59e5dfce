# SPDX-License-Identifier: Apache-2.0
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

# Settings for every target. None depends on a back-end option or names the build folder, so a
# compiler cache can share objects between builds.
function(oprt_configure target)
  target_include_directories(${target} PRIVATE ${oprt_SOURCE_DIR} ${oprt_SOURCE_DIR}/include)
  # -g1 is enough for file and line in a backtrace.
  set(options -Wall -Wextra $<$<BOOL:${OPRT_WERROR}>:-Werror> $<$<CONFIG:Release,MinSizeRel>:-g1>)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${options}>")
endfunction()

function(oprt_add_objects target)
  add_library(${target} OBJECT ${ARGN})
  oprt_configure(${target})
endfunction()

function(oprt_add_program target)
  add_executable(${target} ${ARGN})
  oprt_configure(${target})
  target_link_libraries(${target} PRIVATE oprt)
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
endfunction()

# Test code gains nothing from optimisation, and compiles in half the time without it.
function(oprt_configure_tests target)
  target_link_libraries(${target} PRIVATE GTest::gtest)
  target_compile_options(${target} PRIVATE -O0 -g1)
endfunction()
