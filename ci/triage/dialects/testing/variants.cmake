# SPDX-License-Identifier: Apache-2.0
include_guard()

find_program(ASSAY_CLANG NAMES clang++)

# assay_variant(TARGET NAME SOURCE COMPILER flag...) builds SOURCE with exactly these flags as
# bin/subjects/NAME, ahead of TARGET. If the compiler is missing or cannot link with the flags,
# nothing is built, and the tests that need the program skip.
function(assay_variant target name source compiler)
  if(NOT compiler)
    return()
  endif()
  string(MD5 key "${compiler};${ARGN}")
  if(NOT ASSAY_LINKS_${key})
    set(probe "${CMAKE_CURRENT_BINARY_DIR}/probe")
    file(WRITE "${probe}.cpp" "int main() {}\n")
    execute_process(COMMAND "${compiler}" ${ARGN} "${probe}.cpp" -o "${probe}"
      RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
    if(NOT status EQUAL 0)
      return()
    endif()
    set(ASSAY_LINKS_${key} ON CACHE INTERNAL "")
  endif()

  set(folder "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/subjects")
  # The source is named by a relative path, as many build systems do.
  add_custom_command(OUTPUT "${folder}/${name}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND "${compiler}" -std=c++20 -pthread -w ${ARGN} "${source}" -o "${folder}/${name}"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    DEPENDS "${source}" VERBATIM)
  add_custom_target(subject_${name} DEPENDS "${folder}/${name}")
  add_dependencies(${target} subject_${name})
endfunction()
