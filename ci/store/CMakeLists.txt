# SPDX-License-Identifier: Apache-2.0
assay_library(store SOURCES bundle_check.cpp bundle_reader.cpp bundle_writer.cpp listings.cpp
  transfer.cpp pruning.cpp state_dir.cpp store.cpp store_history.cpp
  PUBLIC assay_record)
