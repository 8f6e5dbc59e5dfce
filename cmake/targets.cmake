# SPDX-License-Identifier: Apache-2.0
# What every target of assay has in common.

option(ASSAY_BUILD_TESTS "Build assay's tests" OFF)
option(ASSAY_WERROR "Treat compiler warnings as errors" OFF)
option(ASSAY_FUZZ "Build the fuzzers; the preset fuzz has what else they need" OFF)
set(ASSAY_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/bin")
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH ASSAY_ROOT)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
if(ASSAY_BUILD_TESTS)
  enable_testing()
  find_package(GTest CONFIG REQUIRED)
  find_library(RAPIDCHECK_LIBRARY rapidcheck REQUIRED)
endif()

add_library(assay_options INTERFACE)
target_include_directories(assay_options INTERFACE "${ASSAY_ROOT}")
# Designated initialisers leave members out on purpose.
target_compile_options(assay_options INTERFACE
  -Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${ASSAY_WERROR}>:-Werror>)
target_link_options(assay_options INTERFACE LINKER:--as-needed)
if(ASSAY_SANITIZE)
  # A target opts out by this property. Its own -fno-sanitize would come first, and lose.
  set(wanted "$<NOT:$<BOOL:$<TARGET_PROPERTY:ASSAY_UNSANITIZED>>>")
  set(sanitize "$<${wanted}:-fsanitize=${ASSAY_SANITIZE}>")
  target_compile_options(assay_options INTERFACE "${sanitize}" -fno-sanitize-recover=all)
  target_link_options(assay_options INTERFACE "${sanitize}")
endif()

# assay_library(NAME SOURCES file... [PUBLIC target...] [PRIVATE target...])
function(assay_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(assay_${name} STATIC ${arg_SOURCES})
  target_link_libraries(assay_${name} PUBLIC assay_options ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# assay_test(NAME SOURCES file... LINK target... [DEPENDS target...]) makes bin/NAME_tests.
function(assay_test name)
  if(NOT ASSAY_BUILD_TESTS)
    return()
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK;DEPENDS")
  add_executable(${name}_tests ${arg_SOURCES})
  target_link_libraries(${name}_tests PRIVATE ${arg_LINK} GTest::gmock_main ${RAPIDCHECK_LIBRARY})
  # Optimising test code more than doubles its compile time and gains nothing.
  target_compile_options(${name}_tests PRIVATE -O0)
  if(arg_DEPENDS)
    add_dependencies(${name}_tests ${arg_DEPENDS})
  endif()
  add_test(NAME ${name} COMMAND ${name}_tests)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")
endfunction()
