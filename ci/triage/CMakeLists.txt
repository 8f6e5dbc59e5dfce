# SPDX-License-Identifier: Apache-2.0
add_subdirectory(dialects)

assay_library(triage
  SOURCES blame.cpp cause.cpp grouping.cpp
  PUBLIC assay_dialects assay_record)

assay_test(triage SOURCES grouping_test.cpp LINK assay_triage)
