# SPDX-License-Identifier: Apache-2.0
target_sources(assay_runner PRIVATE description.cpp meson.cpp rules.cpp tap.cpp)

assay_test(tap SOURCES tap_test.cpp LINK assay_runner)
