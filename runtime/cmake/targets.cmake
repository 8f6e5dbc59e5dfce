# SPDX-License-Identifier: Apache-2.0
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

# Settings for every target. None depends on a back-end option or names the build folder, so a
# compiler cache can share objects between builds.
function(oprt_configure target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
  # -g1 is enough for file and line in a backtrace.
  set(options -Wall -Wextra $<$<BOOL:${OPRT_WERROR}>:-Werror> $<$<CONFIG:Release,MinSizeRel>:-g1>)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${options}>")
endfunction()

# The .cpp files in these folders, but for tests. So a new operator needs no line here.
function(oprt_find_sources variable)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${patterns})
  list(FILTER files EXCLUDE REGEX "_test\\.cpp$")
  set(${variable} ${files} PARENT_SCOPE)
endfunction()

function(oprt_find_tests variable)
  list(TRANSFORM ARGN APPEND /*_test.cpp OUTPUT_VARIABLE patterns)
  file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${patterns})
  set(${variable} ${files} PARENT_SCOPE)
endfunction()

# Compiles these files alike in every build type, asserts aside.
function(oprt_optimise)
  set_property(SOURCE ${ARGN} APPEND PROPERTY COMPILE_OPTIONS -O2 -fno-math-errno)
endfunction()

function(oprt_add_objects target)
  add_library(${target} OBJECT ${ARGN})
  oprt_configure(${target})
endfunction()

# Puts an object library into oprt, of which the installed package then knows nothing.
function(oprt_add_part target)
  target_link_libraries(oprt PRIVATE $<BUILD_INTERFACE:${target}>)
endfunction()

# oprt_link_part(TARGET library... [PACKAGE arguments]): what a part needs, and so whoever links oprt.
# The installed package finds imported targets again with find_dependency(arguments).
function(oprt_link_part target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" PACKAGE "")
  target_link_libraries(${target} PRIVATE ${arg_UNPARSED_ARGUMENTS})
  foreach(library IN LISTS arg_UNPARSED_ARGUMENTS)
    target_link_libraries(oprt INTERFACE $<INSTALL_INTERFACE:$<LINK_ONLY:${library}>>)
  endforeach()
  set_property(TARGET oprt APPEND PROPERTY OPRT_DEPENDENCIES ${arg_PACKAGE})
endfunction()

function(oprt_add_program target)
  add_executable(${target} ${ARGN})
  oprt_configure(${target})
  target_link_libraries(${target} PRIVATE oprt)
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
endfunction()

# Tests run side by side, where OpenMP's spinning threads would starve each other. glibc
# fills new memory with NaN, so that a read of what nothing has written shows.
function(oprt_add_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "OMP_WAIT_POLICY=passive;MALLOC_PERTURB_=256")
endfunction()

# Test code gains nothing from optimisation, and compiles in half the time without it.
function(oprt_configure_tests target)
  target_link_libraries(${target} PRIVATE GTest::gtest)
  target_compile_options(${target} PRIVATE -O0 -g1)
endfunction()
