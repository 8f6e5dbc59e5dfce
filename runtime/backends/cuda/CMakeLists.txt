# SPDX-License-Identifier: Apache-2.0
oprt_find_sources(sources .)
list(FILTER sources EXCLUDE REGEX gpu_tests_main)
oprt_add_objects(oprt_cuda ${sources} bodies.cu finishes.cu)
set(nvcc_options --extended-lambda --expt-relaxed-constexpr -Xcompiler=-Wall,-Wextra
  $<$<BOOL:${OPRT_WERROR}>:-Werror=all-warnings>)
target_compile_options(oprt_cuda PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${nvcc_options}>")
set_property(SOURCE bodies.cu finishes.cu APPEND PROPERTY COMPILE_OPTIONS -O2)
oprt_link_part(oprt_cuda CUDA::cudart CUDA::cublas PACKAGE "CUDAToolkit 12")
oprt_add_part(oprt_cuda)

if(OPRT_BUILD_TESTS)
  target_sources(oprt_tests PRIVATE bodies_test.cpp gemm_test.cpp pool_test.cpp)
  oprt_add_suite(oprt_gpu_tests gpu_tests_main.cpp kernels_test.cpp)
  set_tests_properties(oprt_gpu_tests PROPERTIES SKIP_REGULAR_EXPRESSION "no usable GPU|no GPU is visible")
endif()

if(USE_CUDNN)
  add_subdirectory(cudnn)
else()
  target_sources(oprt_cuda PRIVATE ../absent/cudnn.cpp)
endif()
