# SPDX-License-Identifier: Apache-2.0
assay_library(release SOURCES votes/suggestion.cpp PUBLIC assay_record)
