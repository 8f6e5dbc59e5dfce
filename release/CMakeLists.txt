# SPDX-License-Identifier: Apache-2.0
assay_library(release SOURCES validate.cpp votes/suggestion.cpp PUBLIC assay_runner)

add_subdirectory(backports)
add_subdirectory(candidate)
add_subdirectory(checks)
add_subdirectory(licenses)
add_subdirectory(votes)
