# SPDX-License-Identifier: Apache-2.0
assay_library(store SOURCES state_dir.cpp store.cpp PUBLIC assay_record)
