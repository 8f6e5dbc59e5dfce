# SPDX-License-Identifier: Apache-2.0
target_sources(assay_runner PRIVATE pytest.cpp python_frames.cpp session.cpp)

# The plugin's files become string literals, so that an installed assay needs nothing beside it.
set(entries "")
foreach(name __init__ bytecode channel options reporter selection stacks)
  set(file "assay_pytest/${name}.py")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  file(READ "${file}" text)
  string(APPEND entries "      {\"${file}\", R\"python(${text})python\"},\n")
endforeach()
configure_file(plugin_files.cpp.in plugin_files.cpp @ONLY)
target_sources(assay_runner PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/plugin_files.cpp")
