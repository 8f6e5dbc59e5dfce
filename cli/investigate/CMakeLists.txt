# SPDX-License-Identifier: Apache-2.0
target_sources(assay_cli PRIVATE bisect.cpp compare.cpp debugger.cpp diagnose.cpp flaky.cpp inquiry.cpp
                             isolate.cpp issue.cpp repro.cpp)
