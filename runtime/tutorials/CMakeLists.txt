# SPDX-License-Identifier: Apache-2.0
find_path(STB_INCLUDE_DIR stb/stb_image.h)
find_library(STB_LIBRARY stb)
if(NOT STB_INCLUDE_DIR OR NOT STB_LIBRARY)
  message(FATAL_ERROR "The tutorials need stb (Debian: libstb-dev); or set OPRT_BUILD_TUTORIALS=off")
endif()

find_package(ZLIB REQUIRED)

set(pixel_loops idx.cpp picture.cpp pixels.cpp scenes.cpp)
oprt_optimise(${pixel_loops})
oprt_add_objects(oprt_tutorial_support
  ${pixel_loops} harness.cpp metric.cpp options.cpp precision.cpp)
target_include_directories(oprt_tutorial_support SYSTEM PRIVATE ${STB_INCLUDE_DIR})
target_link_libraries(oprt_tutorial_support PRIVATE ${STB_LIBRARY} ZLIB::ZLIB)

add_custom_target(oprt_tutorials)

function(oprt_add_tutorial name)
  set(target oprt_tutorial_${name})
  oprt_add_program(${target} ${name}.cpp)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME tutorial_${name})
  target_link_libraries(${target} PRIVATE oprt_tutorial_support oprt_seeded)
  add_dependencies(oprt_tutorials ${target})
  if(OPRT_BUILD_TESTS)
    oprt_add_test(${target} ${target} --quick --out ${CMAKE_CURRENT_BINARY_DIR}/out)
    set_property(TEST ${target} APPEND PROPERTY ENVIRONMENT OMP_NUM_THREADS=1)
  endif()
endfunction()

oprt_add_tutorial(fashion_mnist)
oprt_add_tutorial(resnet)
oprt_add_tutorial(ssd)
oprt_add_tutorial(style_transfer)
if(oprt_has_onnx)
  oprt_add_tutorial(super_resolution)
endif()

if(OPRT_BUILD_TESTS)
  target_sources(oprt_tests PRIVATE harness_test.cpp idx_test.cpp scenes_test.cpp)
  target_link_libraries(oprt_tests PRIVATE oprt_tutorial_support ZLIB::ZLIB)
endif()
