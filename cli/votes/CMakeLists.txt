# SPDX-License-Identifier: Apache-2.0
target_sources(assay_cli PRIVATE announce.cpp call.cpp cancel.cpp common.cpp tally.cpp vote.cpp)
