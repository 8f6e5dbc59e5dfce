# SPDX-License-Identifier: Apache-2.0
oprt_add_program(oprt_large_tests large_test.cpp ramp.cpp)
target_link_libraries(oprt_large_tests PRIVATE GTest::gtest oprt_test_support oprt_seeded)
oprt_optimise(large_test.cpp ramp.cpp)

# The real size takes 17 GiB and many minutes, so ctest only keeps the suite itself in working order.
oprt_add_test(oprt_large_tests_in_small oprt_large_tests)
set_property(TEST oprt_large_tests_in_small APPEND PROPERTY ENVIRONMENT OPRT_LARGE_BITS=20)
