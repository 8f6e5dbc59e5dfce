# SPDX-License-Identifier: Apache-2.0
assay_test(formats SOURCES formats_test.cpp LINK assay_sandbox DEPENDS assay)
