# SPDX-License-Identifier: Apache-2.0
oprt_add_program(oprt_formulas calls.cpp main.cpp)
target_compile_options(oprt_formulas PRIVATE -O0 -g1)

# The system's Python comes first, because that is where the system's NumPy is.
find_program(OPRT_PYTHON python3 HINTS /usr/bin DOC "The Python that runs the NumPy formulas")
if(OPRT_PYTHON)
  oprt_add_test(oprt_formulas
    ${OPRT_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/run.py $<TARGET_FILE:oprt_formulas>)
else()
  add_test(NAME oprt_formulas COMMAND ${CMAKE_COMMAND} -E echo "skipped: there is no python3")
endif()
set_tests_properties(oprt_formulas PROPERTIES SKIP_REGULAR_EXPRESSION "^skipped: ")
