# SPDX-License-Identifier: Apache-2.0
option(USE_ONEDNN "Build the oneDNN back end (alias: USE_MKLDNN)" OFF)
option(USE_CUDA "Build the CUDA back end" OFF)
# Empty rather than a copy of USE_CUDA, so that it still follows when that changes in the cache.
set(USE_CUDNN "" CACHE STRING "Use cuDNN in the CUDA back end; empty follows USE_CUDA")
set(USE_OPENMP "" CACHE STRING "Share loops between threads; empty is on where OpenMP is found")
set(USE_ONNX "" CACHE STRING "Read ONNX models; empty is on where ONNX and protobuf are found")
option(USE_BLAS "Give the reference back end OpenBLAS's products and convolutions" OFF)
option(USE_PROFILER "Build the profiler" OFF)
option(USE_SIGNAL_HANDLER "Print the operator and a backtrace on a fatal signal" OFF)
set(USE_SANITIZER "" CACHE STRING "address,undefined or thread")
option(OPRT_BUILD_TESTS "Build oprt's tests" ${PROJECT_IS_TOP_LEVEL})
option(OPRT_BUILD_TUTORIALS "Build oprt's tutorials" ${OPRT_BUILD_TESTS})
option(OPRT_WERROR "Treat warnings in oprt as errors" OFF)

# CMake takes any unknown word for true, so a mistyped "of" would switch an option on.
foreach(option USE_OPENMP USE_ONNX USE_BLAS USE_PROFILER USE_SIGNAL_HANDLER
               USE_ONEDNN USE_MKLDNN USE_CUDA USE_CUDNN)
  string(TOLOWER "${${option}}" value)
  if(NOT "${value}" MATCHES "^(on|off|1|0|true|false|yes|no)?$")
    message(FATAL_ERROR "${option} is '${${option}}', but must be on or off")
  endif()
endforeach()

if(USE_MKLDNN)
  set(USE_ONEDNN ON)
endif()
if("${USE_CUDNN}" STREQUAL "")
  set(USE_CUDNN ${USE_CUDA})
elseif(USE_CUDNN AND NOT USE_CUDA)
  message(FATAL_ERROR "USE_CUDNN needs USE_CUDA=on")
endif()

if(USE_SANITIZER)
  if(NOT USE_SANITIZER MATCHES "^(address,undefined|thread)$")
    message(FATAL_ERROR "USE_SANITIZER is '${USE_SANITIZER}', but must be address,undefined or thread")
  endif()
  set(flags -fsanitize=${USE_SANITIZER} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${flags}>")
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release or Debug" FORCE)
endif()
