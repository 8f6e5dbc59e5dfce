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
target_link_libraries(oprt_onednn PRIVATE ${ONEDNN_LIBRARY})
target_link_libraries(oprt PRIVATE oprt_onednn)

if(OPRT_BUILD_TESTS)
  oprt_find_tests(tests .)
  target_sources(oprt_tests PRIVATE ${tests} ../../testing/allocations.cpp)
endif()
