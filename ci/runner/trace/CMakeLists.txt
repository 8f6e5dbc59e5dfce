# SPDX-License-Identifier: Apache-2.0
pkg_check_modules(dw REQUIRED IMPORTED_TARGET libdw>=0.188 libelf)

assay_library(supervisor SOURCES channel.cpp protocol.cpp supervisor.cpp PUBLIC assay_support)

add_executable(assay-trace
  program/attempt.cpp program/blame.cpp program/guardian.cpp program/hang.cpp program/launch.cpp
  program/leak_checker.cpp program/main.cpp program/namer.cpp program/procfs.cpp program/reaper.cpp
  program/registers.cpp program/relay.cpp program/tracer.cpp program/unwinder.cpp)
target_link_libraries(assay-trace PRIVATE assay_supervisor PkgConfig::dw)

# Fewer shared libraries make the start and every fork cheaper, and ask less of a container.
include(CheckLinkerFlag)
check_linker_flag(CXX "-static-libstdc++;-static-libgcc" ASSAY_HAS_STATIC_LIBSTDCXX)
if(ASSAY_HAS_STATIC_LIBSTDCXX)
  target_link_options(assay-trace PRIVATE -static-libstdc++ -static-libgcc)
endif()
# Otherwise each forked child would look up the functions that it calls before exec.
target_link_options(assay-trace PRIVATE LINKER:-z,now)
