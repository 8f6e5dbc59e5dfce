# SPDX-License-Identifier: Apache-2.0
target_sources(assay_runner PRIVATE benchmark.cpp documents.cpp measurements.cpp program.cpp)
