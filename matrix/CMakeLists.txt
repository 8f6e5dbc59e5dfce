# SPDX-License-Identifier: Apache-2.0
find_package(yaml-cpp REQUIRED)
# The package's target has a namespace from version 0.8 on.
set(yaml_cpp $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)

assay_library(matrix
  SOURCES
    cell.cpp lookup.cpp selection.cpp shell_script.cpp template.cpp terms.cpp words.cpp
    cells/covering.cpp cells/rows.cpp cells/space.cpp cells/ties.cpp cells/tuples.cpp
    draft/autotools.cpp draft/cmake.cpp draft/cmake_script.cpp draft/draft.cpp draft/make.cpp
    draft/meson.cpp draft/part.cpp draft/pytest.cpp draft/switches.cpp draft/tree.cpp
    read/axes.cpp read/benchmarking.cpp read/builds.cpp read/conditions.cpp read/image.cpp
    read/names.cpp read/project.cpp read/quarantine.cpp read/release.cpp read/scope.cpp
    read/seeds.cpp read/suites.cpp
    settings/expander.cpp settings/functions.cpp settings/lines.cpp settings/makefile.cpp
    settings/mapping.cpp settings/uses.cpp settings/variables.cpp
    yaml/diagnose.cpp yaml/node.cpp yaml/parse.cpp yaml/source.cpp yaml/syntax.cpp
  PUBLIC assay_support
  PRIVATE ${yaml_cpp} nlohmann_json::nlohmann_json)

assay_test(matrix
  SOURCES
    selection_test.cpp template_test.cpp cells/covering_test.cpp
    read/mistakes_test.cpp read/project_test.cpp yaml/parse_test.cpp
  LINK assay_matrix)
assay_test(settings SOURCES settings/makefile_test.cpp LINK assay_matrix)
assay_test(draft SOURCES draft/draft_test.cpp LINK assay_matrix)
