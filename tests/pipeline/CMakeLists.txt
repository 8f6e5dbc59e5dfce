# SPDX-License-Identifier: Apache-2.0
assay_test(shards SOURCES bundle_test.cpp jenkins_api_test.cpp merge_test.cpp slurm_trouble_test.cpp
  LINK assay_sandbox DEPENDS assay gtest_zoo)

assay_test(jenkinsfile SOURCES jenkinsfile_test.cpp LINK assay_sandbox DEPENDS assay)
assay_test(under_groovy SOURCES groovy_test.cpp LINK assay_sandbox DEPENDS assay)
assay_test(on_slurm SOURCES slurm_test.cpp LINK assay_sandbox DEPENDS assay)
set_tests_properties(under_groovy on_slurm PROPERTIES LABELS services)
