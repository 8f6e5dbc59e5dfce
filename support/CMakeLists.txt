# SPDX-License-Identifier: Apache-2.0
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(SQLite3 REQUIRED)
pkg_check_modules(git2 REQUIRED IMPORTED_TARGET libgit2)
pkg_check_modules(curl REQUIRED IMPORTED_TARGET libcurl)
pkg_check_modules(gmime REQUIRED IMPORTED_TARGET gmime-3.0)
pkg_check_modules(gpgme REQUIRED IMPORTED_TARGET gpgme)
find_package(LibArchive REQUIRED)
find_package(ZLIB REQUIRED)
find_library(RE2_LIBRARY re2 REQUIRED)

assay_library(support
  SOURCES advice.cpp archive_formats.cpp archive_reader.cpp archive_writer.cpp base64.cpp digest.cpp
          encoding.cpp environment.cpp errors.cpp file_reader.cpp files.cpp git.cpp git_history.cpp
          git_patches.cpp git_remote.cpp gpg.cpp gzip.cpp hasher.cpp http.cpp input.cpp mail.cpp
          mail_text.cpp openpgp.cpp path_pattern.cpp process.cpp regex.cpp secrets.cpp sqlite.cpp stoppable.cpp
          streams.cpp text.cpp units.cpp url.cpp zip_index.cpp
  PUBLIC fmt::fmt Threads::Threads
  PRIVATE OpenSSL::Crypto SQLite::SQLite3 PkgConfig::curl PkgConfig::git2 PkgConfig::gmime
          PkgConfig::gpgme LibArchive::LibArchive ZLIB::ZLIB ${RE2_LIBRARY})

assay_test(support SOURCES mail_test.cpp system_test.cpp text_test.cpp LINK assay_support)
