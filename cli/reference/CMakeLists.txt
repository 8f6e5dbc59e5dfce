# SPDX-License-Identifier: Apache-2.0
add_executable(assay-reference completions.cpp main.cpp pages.cpp)
target_link_libraries(assay-reference PRIVATE assay_cli)
target_compile_definitions(assay-reference PRIVATE ASSAY_VERSION="${PROJECT_VERSION}")
target_compile_options(assay-reference PRIVATE -O0)

set(folder "${CMAKE_BINARY_DIR}/reference")
set(files assay.1.gz assay.bash _assay commands.md)
list(TRANSFORM files PREPEND "${folder}/")
add_custom_command(OUTPUT ${files}
  COMMAND assay-reference "${folder}"
  COMMAND gzip -9 --no-name --force "${folder}/assay.1"
  DEPENDS assay-reference VERBATIM)
add_custom_target(reference ALL DEPENDS ${files})
