# SPDX-License-Identifier: Apache-2.0
# oneDNN's own CMake package would also demand OpenCL's headers, which the CPU engine does not use.
find_path(ONEDNN_INCLUDE_DIR oneapi/dnnl/dnnl.h)
find_library(ONEDNN_LIBRARY dnnl)
if(NOT ONEDNN_INCLUDE_DIR OR NOT ONEDNN_LIBRARY)
  message(FATAL_ERROR "USE_ONEDNN needs oneDNN 2.6 or later (Debian: libdnnl-dev)")
endif()

oprt_find_sources(sources .)
oprt_optimise(fused_convolution.cpp guards.cpp)
oprt_add_objects(oprt_onednn ${sources})
target_include_directories(oprt_onednn SYSTEM PRIVATE ${ONEDNN_INCLUDE_DIR})
oprt_link_part(oprt_onednn ${ONEDNN_LIBRARY})
oprt_add_part(oprt_onednn)

if(OPRT_BUILD_TESTS)
  oprt_find_tests(tests .)
  target_sources(oprt_tests PRIVATE ${tests} ../../testing/allocations.cpp)

  # Without VNNI, int8 takes other paths.
  oprt_add_test(oprt_tests_without_vnni oprt_tests --gtest_filter=Onednn.*:*Int8*:*Quantiz*)
  set_property(TEST oprt_tests_without_vnni APPEND PROPERTY ENVIRONMENT ONEDNN_MAX_CPU_ISA=AVX2)
endif()
