# SPDX-License-Identifier: Apache-2.0
pkg_check_modules(dw REQUIRED IMPORTED_TARGET libdw>=0.188 libelf)

assay_library(supervisor SOURCES channel.cpp protocol.cpp supervisor.cpp PUBLIC assay_support)

assay_library(tracing SOURCES
  program/attempt.cpp program/blame.cpp program/guardian.cpp program/hang.cpp program/launch.cpp
  program/leak_checker.cpp program/namer.cpp program/procfs.cpp program/reaper.cpp
  program/registers.cpp program/relay.cpp program/start_advice.cpp program/tracer.cpp
  program/unwinder.cpp
  PUBLIC assay_supervisor
  PRIVATE PkgConfig::dw)

add_executable(assay-trace program/main.cpp)
target_link_libraries(assay-trace PRIVATE assay_tracing)

# Fewer shared libraries make the start and every fork cheaper, and ask less of a container.
include(CheckLinkerFlag)
check_linker_flag(CXX "-static-libstdc++;-static-libgcc" ASSAY_HAS_STATIC_LIBSTDCXX)
if(ASSAY_HAS_STATIC_LIBSTDCXX)
  target_link_options(assay-trace PRIVATE -static-libstdc++ -static-libgcc)
endif()
# Otherwise each forked child would look up the functions that it calls before exec.
target_link_options(assay-trace PRIVATE LINKER:-z,now)

assay_test(trace
  SOURCES crash_test.cpp lifetime_test.cpp program/blame_test.cpp supervisor_test.cpp
  LINK assay_tracing DEPENDS assay-trace gtest_subject faulty_subjects)

if(ASSAY_BUILD_TESTS)
  add_executable(gtest_subject testing/gtest_subject.cpp)
  target_link_libraries(gtest_subject PRIVATE assay_options GTest::gtest)
  target_compile_options(gtest_subject PRIVATE -O0)
  set_target_properties(gtest_subject PROPERTIES ASSAY_UNSANITIZED ON
    RUNTIME_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/subjects")

  include("${ASSAY_ROOT}/ci/triage/dialects/testing/variants.cmake")
  set(cxx "${CMAKE_CXX_COMPILER}")
  set(source ../trace/testing/crasher.cpp)  # Frames must come out without the detour.
  assay_variant(trace_tests crasher ${source} "${cxx}" -O2 -g)
  assay_variant(trace_tests crasher_g1 ${source} "${cxx}" -O2 -g1)
  assay_variant(trace_tests crasher_bare ${source} "${cxx}" -O2)
  assay_variant(trace_tests crasher_clang ${source} "${ASSAY_CLANG}" -O2 -g)
endif()
