# SPDX-License-Identifier: Apache-2.0
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME oprt)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/oprt)

install(TARGETS oprt EXPORT oprt INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS oprt_cli)
install(DIRECTORY include/oprt TYPE INCLUDE)
install(EXPORT oprt NAMESPACE oprt:: FILE oprt-targets.cmake DESTINATION ${package_dir})

get_target_property(oprt_dependencies oprt OPRT_DEPENDENCIES)
list(TRANSFORM oprt_dependencies REPLACE ".+" "find_dependency(\\0)\n")
list(JOIN oprt_dependencies "" finds)
file(WRITE ${PROJECT_BINARY_DIR}/oprt-config.cmake
  "include(CMakeFindDependencyMacro)\n${finds}include(\${CMAKE_CURRENT_LIST_DIR}/oprt-targets.cmake)\n")
# A program written against one release works with every later one.
write_basic_package_version_file(oprt-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/oprt-config.cmake ${PROJECT_BINARY_DIR}/oprt-config-version.cmake
  DESTINATION ${package_dir})
