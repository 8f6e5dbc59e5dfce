# SPDX-License-Identifier: Apache-2.0
target_sources(assay_runner PRIVATE arguments.cpp batch.cpp catch2.cpp listing.cpp report.cpp
  xml_stream.cpp)

assay_test(catch2_report SOURCES report_test.cpp LINK assay_runner)
