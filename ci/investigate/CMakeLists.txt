# SPDX-License-Identifier: Apache-2.0
assay_library(investigate SOURCES repro.cpp rerun.cpp PUBLIC assay_runner)
