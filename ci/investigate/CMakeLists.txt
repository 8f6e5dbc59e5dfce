# SPDX-License-Identifier: Apache-2.0
assay_library(investigate
  SOURCES against.cpp bisect.cpp cell_search.cpp commit_graph.cpp compare.cpp excerpts.cpp
          experiment.cpp flaky.cpp from_log.cpp isolate.cpp log_likeness.cpp machines.cpp repro.cpp
          rerun.cpp revisions.cpp sampler.cpp shell_line.cpp shrink.cpp statistics.cpp survey.cpp
          test_search.cpp touched_tests.cpp tracks.cpp
  PUBLIC assay_runner)

assay_test(investigate SOURCES search_test.cpp LINK assay_investigate)
