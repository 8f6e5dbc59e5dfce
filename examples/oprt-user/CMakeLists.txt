# SPDX-License-Identifier: Apache-2.0
cmake_minimum_required(VERSION 3.25)
project(oprt_user LANGUAGES CXX)

set(OPRT_REPOSITORY "" CACHE STRING "A git URL to build oprt from; empty for the installed oprt")
set(OPRT_TAG main CACHE STRING "The commit or tag to take from there")
if(OPRT_REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(oprt GIT_REPOSITORY ${OPRT_REPOSITORY} GIT_TAG ${OPRT_TAG} SOURCE_SUBDIR runtime)
  FetchContent_MakeAvailable(oprt)
else()
  find_package(oprt 0.1 REQUIRED)
endif()

add_executable(oprt_user main.cpp)
target_link_libraries(oprt_user PRIVATE oprt::oprt)
