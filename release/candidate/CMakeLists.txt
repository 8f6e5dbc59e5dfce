# SPDX-License-Identifier: Apache-2.0
target_sources(assay_release PRIVATE
  attributes.cpp candidate.cpp checksum_file.cpp contents.cpp cut.cpp entry_paths.cpp exported.cpp
  inventory.cpp keys.cpp listing.cpp names.cpp package.cpp policy.cpp regressions.cpp staging.cpp
  stated_version.cpp tag_search.cpp tag_tree.cpp terms.cpp unpack.cpp vote_call.cpp
  voted.cpp)

assay_test(candidate SOURCES readers_test.cpp LINK assay_release)
