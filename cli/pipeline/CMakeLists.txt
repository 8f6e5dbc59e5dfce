# SPDX-License-Identifier: Apache-2.0
target_sources(assay_cli PRIVATE bundles.cpp export.cpp imported.cpp merge.cpp pipeline.cpp run_flags.cpp)
