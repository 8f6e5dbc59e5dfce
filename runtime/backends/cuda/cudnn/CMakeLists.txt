# SPDX-License-Identifier: Apache-2.0
set(CUDNN_ROOT "" CACHE PATH "A folder with cuDNN's include/ and lib/")
find_path(CUDNN_INCLUDE_DIR cudnn.h HINTS ${CUDNN_ROOT}/include ${CUDAToolkit_INCLUDE_DIRS})
# The pip package has only the versioned name.
find_library(CUDNN_LIBRARY NAMES cudnn libcudnn.so.9 NAMES_PER_DIR
  HINTS ${CUDNN_ROOT}/lib ${CUDAToolkit_LIBRARY_DIR})
if(NOT CUDNN_INCLUDE_DIR OR NOT CUDNN_LIBRARY)
  message(FATAL_ERROR "cuDNN 9 was not found: set CUDNN_ROOT, or USE_CUDNN=off")
endif()

add_library(oprt_cudnn_library INTERFACE)
target_include_directories(oprt_cudnn_library SYSTEM INTERFACE ${CUDNN_INCLUDE_DIR})
target_link_libraries(oprt_cudnn_library INTERFACE ${CUDNN_LIBRARY} CUDA::cudart)

oprt_find_sources(sources .)
oprt_add_objects(oprt_cudnn ${sources})
target_link_libraries(oprt_cudnn PRIVATE oprt_cudnn_library)
oprt_link_part(oprt_cudnn ${CUDNN_LIBRARY})
oprt_add_part(oprt_cudnn)

if(OPRT_BUILD_TESTS)
  oprt_find_tests(tests .)
  oprt_add_objects(oprt_cudnn_tests ${tests})
  oprt_configure_tests(oprt_cudnn_tests)
  target_link_libraries(oprt_cudnn_tests PRIVATE oprt_cudnn_library)
  target_link_libraries(oprt_tests PRIVATE oprt_cudnn_tests)
endif()
