# SPDX-License-Identifier: Apache-2.0
assay_library(record
  SOURCES json.cpp queries.cpp slowdowns.cpp verdict.cpp verification.cpp
  PUBLIC assay_matrix assay_support nlohmann_json::nlohmann_json)

assay_test(record SOURCES record_test.cpp LINK assay_record)
