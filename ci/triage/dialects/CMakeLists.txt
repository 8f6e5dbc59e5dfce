# SPDX-License-Identifier: Apache-2.0
assay_library(dialects
  SOURCES ../diagnosis.cpp build_tool.cpp compiler.cpp cxx_runtime.cpp dialect.cpp lines.cpp
          linker.cpp numbered_frames.cpp printed_backtrace.cpp python.cpp sanitizer.cpp
  PUBLIC assay_support)
