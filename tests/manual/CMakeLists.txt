# SPDX-License-Identifier: Apache-2.0
assay_test(manual SOURCES pages.cpp text_test.cpp walk_test.cpp
  LINK assay_cli assay_release_sandbox DEPENDS assay reference)
