# SPDX-License-Identifier: Apache-2.0
target_sources(assay_runner PRIVATE
  build_system.cpp build_task.cpp cmake.cpp cmake_preset.cpp compiler_shims.cpp file_states.cpp
  generated_build.cpp make.cpp meson.cpp opaque_build.cpp outside_inputs.cpp private_copy.cpp
  script.cpp source_guard.cpp tree_stamp.cpp)
