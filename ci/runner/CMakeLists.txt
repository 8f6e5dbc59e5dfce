# SPDX-License-Identifier: Apache-2.0
add_subdirectory(trace)

assay_library(runner
  SOURCES batch_runner.cpp batching.cpp context.cpp execute.cpp job_report.cpp job_runner.cpp
          job_setting.cpp machine.cpp needs.cpp out_of_memory.cpp resumption.cpp run_plan.cpp
          scheduler.cpp session.cpp step_choice.cpp steps.cpp test_choice.cpp variables.cpp work_list.cpp
          control_groups.cpp debugger.cpp group_history.cpp likeness.cpp
          outputs.cpp site.cpp source/history.cpp source/snapshot.cpp
          suites/command.cpp suites/gtest.cpp suites/gtest_batch.cpp suites/gtest_output.cpp
          suites/gtest_report.cpp suites/observation.cpp suites/suite_kind.cpp
  PUBLIC assay_store assay_supervisor assay_triage
  PRIVATE nlohmann_json::nlohmann_json pugixml::pugixml)
add_subdirectory(builds)
add_subdirectory(containers)
add_subdirectory(packs)
target_sources(assay_runner PRIVATE suites/growing_file.cpp suites/unfinished.cpp)
add_subdirectory(suites/benchmark)
add_subdirectory(suites/catch2)
add_subdirectory(suites/pytest)
add_subdirectory(suites/ctest)
add_subdirectory(suites/meson)
add_subdirectory(timing)

assay_test(runner SOURCES batching_test.cpp steps_test.cpp suites/ctest/cmake_regex_test.cpp
                          suites/gtest_batch_test.cpp
  LINK assay_runner)
