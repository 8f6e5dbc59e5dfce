# SPDX-License-Identifier: Apache-2.0
target_sources(assay_reports PRIVATE
  about.cpp benchmarks.cpp candidate.cpp failure.cpp grid.cpp groups.cpp history.cpp markup.cpp
  page.cpp pictures.cpp report.cpp results.cpp stack.cpp time.cpp verdict.cpp widgets.cpp)
assay_embed(assay_reports HEADER reports/html/assets.h FUNCTION assay::reports::html::assets
  FILES report.css report.js)
