# SPDX-License-Identifier: Apache-2.0
find_package(CLI11 REQUIRED)

assay_library(cli
  SOURCES backports.cpp cell_choice.cpp clean.cpp commands.cpp console.cpp flags.cpp init.cpp
          locations.cpp matrix.cpp report.cpp run.cpp show.cpp triage.cpp verdict.cpp
  PUBLIC assay_reports
  PRIVATE CLI11::CLI11)
add_subdirectory(candidate)
add_subdirectory(investigate)
add_subdirectory(pipeline)
add_subdirectory(votes)
# CLI11 is slow to optimise, and runs once. Not -O0: the linker would pick this file's unoptimised
# copies of std::string's members for the whole program.
set_source_files_properties(flags.cpp PROPERTIES
  COMPILE_DEFINITIONS ASSAY_VERSION="${PROJECT_VERSION}" COMPILE_OPTIONS -O1)

add_executable(assay main.cpp)
target_link_libraries(assay PRIVATE assay_cli)
add_dependencies(assay assay-trace)

add_subdirectory(reference)
