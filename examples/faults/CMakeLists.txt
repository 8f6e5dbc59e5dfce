# SPDX-License-Identifier: Apache-2.0
cmake_minimum_required(VERSION 3.20)
project(faults LANGUAGES CXX)

option(USE_PREFETCH "Read the next record on a worker thread" OFF)

find_package(GTest REQUIRED)
find_package(Threads REQUIRED)

set(CMAKE_CXX_STANDARD 17)
add_compile_options(-g1)  # Enough for backtraces with lines, and cheap enough for Release.

add_executable(faults_tests faults.cpp faults_test.cpp)
target_link_libraries(faults_tests PRIVATE GTest::gtest_main Threads::Threads)
if(USE_PREFETCH)
  set_source_files_properties(faults.cpp PROPERTIES COMPILE_DEFINITIONS USE_PREFETCH)
endif()
