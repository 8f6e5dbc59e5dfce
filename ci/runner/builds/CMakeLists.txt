# SPDX-License-Identifier: Apache-2.0
target_sources(assay_runner PRIVATE build_system.cpp build_task.cpp cmake.cpp tree_stamp.cpp)
