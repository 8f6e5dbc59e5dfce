# SPDX-License-Identifier: Apache-2.0
# GCC ships libbacktrace in a folder of its own, which only the compiler knows.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libbacktrace.a
  OUTPUT_VARIABLE backtrace_library OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
cmake_path(REPLACE_FILENAME backtrace_library include/backtrace.h OUTPUT_VARIABLE backtrace_header)

if(IS_ABSOLUTE "${backtrace_library}" AND EXISTS "${backtrace_header}")
  set_source_files_properties(core/debug_info.cpp PROPERTIES
    COMPILE_DEFINITIONS OPRT_LIBBACKTRACE_HEADER="${backtrace_header}")
  target_link_libraries(oprt PRIVATE ${backtrace_library})
  set(oprt_has_line_numbers 1)
else()
  message(STATUS "No libbacktrace: oprt's backtraces will name functions, but not lines")
  target_link_options(oprt INTERFACE -rdynamic)
  set(oprt_has_line_numbers 0)
endif()
