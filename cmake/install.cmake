# SPDX-License-Identifier: Apache-2.0
# What 'cmake --install' and CPack put in place.
include(GNUInstallDirs)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME assay)
set(data "${CMAKE_INSTALL_DATADIR}")
set(reference "${CMAKE_BINARY_DIR}/reference")

install(TARGETS assay assay-trace)
install(FILES "${reference}/assay.1.gz" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES "${reference}/assay.bash" DESTINATION "${data}/bash-completion/completions" RENAME assay)
# Debian's zsh looks in the first below /usr, and in the second below /usr/local.
foreach(folder vendor-completions site-functions)
  install(FILES "${reference}/_assay" DESTINATION "${data}/zsh/${folder}")
endforeach()
install(FILES docs/assay.schema.json DESTINATION "${data}/assay")
install(FILES README.md ARCHITECTURE.md CONTRIBUTING.md LICENSE TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)  # Where Debian's tools look for it.
install(DIRECTORY docs examples TYPE DOC PATTERN .assay EXCLUDE)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_INSTALL_CMAKE_PROJECTS "${CMAKE_BINARY_DIR};assay;assay;/")
set(CPACK_PACKAGE_DIRECTORY "${CMAKE_BINARY_DIR}/packages")
set(CPACK_PACKAGE_FILE_NAME "assay-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_CONTACT "The assay project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "prove a release candidate")
set(CPACK_PACKAGE_DESCRIPTION
  "assay builds a project in every configuration that it ships in, runs its
suites, turns each failure into a seed, a backtrace and a reproduction,
checks the signed artifacts, and drafts the release vote.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "git, gpg, gpg-agent")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates, ccache, cmake, ninja-build")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS gdb)
include(CPack)
