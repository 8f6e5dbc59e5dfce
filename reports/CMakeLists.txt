# SPDX-License-Identifier: Apache-2.0
assay_library(reports
  SOURCES cells.cpp failure_text.cpp formats.cpp gaps.cpp json.cpp junit.cpp phrases.cpp previews.cpp
          problem.cpp progress.cpp style.cpp terminal.cpp timings.cpp vote_mail.cpp
          cell_from.cpp escape.cpp init.cpp markdown.cpp
  PUBLIC assay_investigate assay_release
  PRIVATE pugixml::pugixml)

add_subdirectory(backports)
add_subdirectory(candidate)
add_subdirectory(html)
add_subdirectory(investigate)
add_subdirectory(pipeline)
add_subdirectory(triage)
add_subdirectory(votes)
