# SPDX-License-Identifier: Apache-2.0
target_sources(assay_cli PRIVATE candidate.cpp settings.cpp terms_flags.cpp validate.cpp verify.cpp)
