// SPDX-License-Identifier: Apache-2.0
#include <gtest/gtest.h>

#include "release/licenses/sample_package.h"

namespace assay::release::sample {
namespace {

using namespace std::string_literals;

class License : public testing::Test, public Package {};
using LicenseTrap = License;

constexpr const char* mit_heading = "==========\nMIT license\n==========\n\n";

TEST_F(License, ACleanPackageHasNoFinding) {
  EXPECT_EQ(found(), "");
  EXPECT_EQ(found(inspect_headers), "");
  EXPECT_EQ(found(inspect_binaries), "");
}

TEST_F(License, LegalFilesMustBeAtTheRoot) {
  files = {{"docs/LICENSE", apache_text()}, {"docs/NOTICE", files["NOTICE"]}};
  rules.incubating = true;
  EXPECT_EQ(found(),
            "error missing_disclaimer DISCLAIMER\nerror missing_license LICENSE\n"
            "error missing_notice NOTICE");
}

TEST_F(License, TheApacheTextMayBeReflowedRenamedLinkedAndFilledIn) {
  std::string text = replace_all(apache_text(), "http:", "https:");
  text = replace_all(replace_all(text, "[yyyy]", "2026"), "(a)", "1.");
  files["legal/LICENSE.md"] =
      "\xEF\xBB\xBF" + replace_all(replace_all(text, "\n", "\r\n"), " of ", "\nof ");
  files.erase("LICENSE");
  links["LICENSE.txt"] = "legal/LICENSE.md";
  EXPECT_EQ(found(), "");
}

TEST_F(License, TheApacheTextMayNotBeCutOrChanged) {
  for (const auto& text : {apache_text().substr(0, 6000), ""s, std::string(asf),
                           replace_all(apache_text(), "irrevocable", "revocable")}) {
    files["LICENSE"] = text;
    EXPECT_EQ(found(), "error license_text LICENSE");
  }
}

TEST_F(License, NoticeHasThreeParts) {
  files["NOTICE"] = "Copyright 2026 Example Corp.\n";
  EXPECT_EQ(found(),
            "error notice_attribution NOTICE\nerror notice_copyright NOTICE\n"
            "error notice_product NOTICE");
}

TEST_F(License, AnOldYearIsToldAndAFutureOneIsAWarning) {
  rules.year = 2028;
  EXPECT_EQ(found(), "");
  EXPECT_TRUE(contains(notes(), "ends in 2026"));
  rules.year = 2023;
  EXPECT_EQ(found(), "warning notice_copyright NOTICE");
}

TEST_F(License, TheBasicPolicyAsksForALicenceFileUnderAnyUsualName) {
  rules = {};
  for (const char* name :
       {"COPYING", "LICENSE-MIT", "licence.md", "LICENSES/MIT.txt", "UNLICENSE"}) {
    files = {{name, "Do as you like.\n"}, {"a.c", with_code(gpl)}};
    EXPECT_EQ(found(), "") << name;
  }
  files = {{"LICENSE", "\n"}, {"vendor/x/LICENSE", mit}, {"license.py", code}};
  EXPECT_EQ(found(), "error missing_license LICENSE");
}

TEST_F(License, ForbidAndAllowOverruleTheCategories) {
  files["a.c"] = with_code(gpl);
  list("a.c: GPLv3\n");
  rules.allow = {"GPL-3.0-or-later"};
  EXPECT_EQ(found(), "");
  rules = {.forbid = {"GPL-3.0-only"}};
  EXPECT_EQ(found(), "error forbidden_license a.c");
  rules = {.forbid = {"GPL-2.0-only", "MIT"}};
  EXPECT_EQ(found(), "");
}

TEST_F(License, AnEntryIsUnderstoodInEachUsualForm) {
  files["ext/tiny/tiny.c"] = with_code(mit);
  files["licenses/LICENSE-tiny.txt"] = mit;
  for (
      const auto& entry : {
          mit_heading + "  ext/tiny\n"s,
          mit_heading + "  ext/tiny/tiny.c (see licenses/LICENSE-tiny.txt)\n"s,
          "MIT License\n-----------\n\n* ./ext/tiny/*.{c}\n"s,
          "## MIT\n\n- [tiny](ext/tiny/)\n"s,
          "This product bundles Tiny 1.2, which is available under an\n\"MIT\" license. For details, see\next/tiny/.\n"s,
          "This product bundles tiny (https://example.org/a/b.c), under the MIT licence.\n"s,
          "For ext/**/tiny.c, see licenses/LICENSE-tiny.txt\n"s,
          "--------\n\nThe files in ext/tiny have these terms:\n\n"s + mit,
          "For the ext\\tiny\\tiny.c component:\n\n------\nPermission is hereby granted, free of "
          "charge, to any "
          "person obtaining a copy of this ...\n"s,
          "For the tiny component:\n\n"s + mit,
          "--------\n\nTiny is in ext/tiny\n\nLicense: MIT\n"s,
      }) {
    list(entry);
    EXPECT_EQ(found(), "") << entry;
    files["ext/tiny/tiny.c"] = with_code(bsd);
    EXPECT_NE(found(), "") << entry;
    files["ext/tiny/tiny.c"] = with_code(mit);
  }
}

TEST_F(License, PathsThatItNamesMustExist) {
  for (const auto& [entry, path] : std::map<std::string, std::string>{
           {mit_heading + "src/gone (a remark)\n"s, "src/gone"},
           {"This product bundles Gone (MIT). For details, see deps/gone/.\n", "deps/gone"},
           {"Gone (MIT): see\n  licenses/LICENSE-gone.txt\n", "licenses/LICENSE-gone.txt"},
           {"src/*.rs: MIT\n", "src/*.rs"}}) {
    list(entry);
    EXPECT_EQ(found(), "error missing_path " + path);
  }
}

TEST_F(License, UrlsPackageNamesAndUpstreamPathsAreNotPaths) {
  list(
      "* owner/project and/or example.org/x/net/v2/a.go, @scope/name (MIT)\n"
      "* org.example:thing:1.0 at https://example.org/src/thing.c\n\n"
      "src/main.cc is adapted from\nsrc/http/parse.c of another project (BSD).\n");
  EXPECT_EQ(found(), "");
}

TEST_F(License, APathMayLeadThroughALinkOrIntoAMissingSubmodule) {
  files["deps/a/a.h"] = with_code(mit);
  links["include/a"] = "deps/a";
  folders = {"deps/b/"};
  list(mit_heading + "include/a/a.h\ndeps/b/b.h\n"s);
  EXPECT_EQ(found(), "warning missing_path deps/b/b.h");
}

TEST_F(License, AFilesOwnLicenceMustBeTheListedOne) {
  files["src/a.c"] = with_code(bsd);
  EXPECT_EQ(found(), "error unlisted_license src/a.c");
  list(mit_heading + "src/a.c\n"s);
  EXPECT_EQ(found(), "error license_mismatch src/a.c");
}

TEST_F(License, AnEntryDoesNotTakeTheNextOnesLicence) {
  files["src/a.c"] = with_code(mit);
  list("For src/main.cc:\n\nThanks to Ada.\n\nFor src/a.c:\n\n"s + mit);
  EXPECT_EQ(found(), "");
}

TEST_F(License, AdaptedCodeMayHaveTheAsfsHeader) {
  list("Portions of src/main.cc are derived from Tiny, under the MIT license.\n");
  EXPECT_EQ(found(), "");
}

TEST_F(License, AnEntryInNoticeAloneIsAWarning) {
  files["src/a.c"] = with_code(bsd);
  files["NOTICE"] += "\nsrc/a.c is under the BSD license.\n";
  EXPECT_EQ(found(), "warning unlisted_license src/a.c");
}

TEST_F(License, UnlistedCopyrightsFontsAndUnknownLicencesAreWarnings) {
  files["a.c"] =
      with_code("// Copyright (c) 2017 Example Corp.\n// SPDX-License-Identifier: Apache-2.0\n");
  files["b.woff"] = "wOFF\0\1\0\0"s;
  files["c/LICENSE"] = "Ask the author first.\n";
  files["d.c"] =
      with_code("// Copyright 2024 The Widget Authors\n// Copyright (c) 2016 by Contributors\n");
  EXPECT_EQ(found(),
            "warning unknown_license c/LICENSE\nwarning unlisted_copyright a.c\n"
            "warning unlisted_font b.woff");
}

TEST_F(License, BuildToolsAndChoicesAreNoCategoryX) {
  files["config.guess"] = with_code(gpl);
  files["m4/ax_thing.m4"] = with_code(gpl + "// As a special exception, ... Autoconf Macro ...\n"s);
  files["parser.c"] =
      with_code(gpl + "/* As a special exception, ... Bison parser skeleton ... */\n"s);
  files["dual.c"] = with_code("// SPDX-License-Identifier: GPL-3.0-only OR Apache-2.0\n"s + gpl);
  EXPECT_EQ(found(), "");
  files["dual.c"] = with_code("// SPDX-License-Identifier: GPL-3.0-only AND Apache-2.0\n");
  EXPECT_EQ(found(), "error category_x dual.c");
}

TEST_F(License, TheNameOfABuildToolExcusesNoOtherLicence) {
  files["compile"] = "#!/bin/sh\n# SPDX-License-Identifier: AGPL-3.0-only\n";
  EXPECT_EQ(found(), "error category_x compile");
}

TEST_F(License, ALicenceTextThatMayCoverNothingIsOnlyAskedAbout) {
  files["deps/z/LICENSE"] = bsd;
  files["deps/z/COPYING"] = gpl;
  files["licenses/gpl.txt"] = gpl;
  files["licenses-binary/gpl.txt"] = gpl;
  list("deps/z: BSD\n");
  EXPECT_EQ(found(), "warning category_x deps/z/COPYING\nwarning category_x licenses/gpl.txt");
}

TEST_F(License, ABinaryPackageMayHoldLabelledCategoryB) {
  is_binary = true;
  for (const std::string folder : {"META-INF/", "widget-1.0.dist-info/licenses/"}) {
    files = {{folder + "LICENSE.txt", apache_text()},
             {folder + "NOTICE", Package().files["NOTICE"]},
             {"lib/mill.js", with_code("// SPDX-License-Identifier: MPL-2.0\n")}};
    EXPECT_EQ(found(), "error unlisted_license lib/mill.js");
    files[folder + "LICENSE.txt"] += "\nlib/mill.js and src/only_in_source.c: MPL 2.0\n";
    EXPECT_EQ(found(), "");
  }
}

TEST_F(License, OneThatCannotBeReadInFullSaysSo) {
  list(std::string(std::size_t{1} << 20U, '\n'));
  EXPECT_EQ(found(), "warning unread_license LICENSE");
  std::string wildcards;
  for (int i = 0; i < 2000; ++i) {
    files["data/" + std::to_string(i) + ".csv"] = "";
    wildcards += "data/*.csv\n";
  }
  list(wildcards);
  EXPECT_EQ(found(), "warning unread_license LICENSE");
}

TEST_F(License, TheOrderOfFilesHasNoEffect) {
  files["A/a.c"] = with_code(mit);
  files["z/LICENSE"] = bsd;
  files["z/z.c"] = with_code(bsd);
  list("A/a.c: BSD\n");
  const std::string forwards = found();
  is_reversed = true;
  EXPECT_EQ(found(), forwards);
  EXPECT_EQ(forwards, "error license_mismatch A/a.c\nerror unlisted_license z/LICENSE");
}

TEST_F(LicenseTrap, CddlAndGplCodeFailsASourceRelease) {
  files["a.c"] = with_code("/* CDDL HEADER START */\n");
  files["b.c"] = with_code(gpl);
  files["deps/c/c.c"] = code;
  list("a.c: CDDL\n\ndeps/c: GNU Lesser General Public License\n");
  EXPECT_EQ(found(), "error category_b a.c\nerror category_x b.c\nerror category_x deps/c");
}

TEST_F(LicenseTrap, AsfHeadersOnBsdAndMitFiles) {
  files["a.c"] = with_code(asf + std::string(bsd));
  files["lstm/LICENSE"] = mit;
  files["lstm/lstm.c"] = with_code(asf);
  files["lstm/CMakeLists.txt"] = with_code(asf);
  list(mit_heading + "1. lstm - For details, see lstm/LICENSE\n"s);
  EXPECT_EQ(
      found(),
      "error license_mismatch lstm/lstm.c\nerror two_headers a.c\nerror unlisted_license a.c");
}

TEST_F(LicenseTrap, ACcByDocumentInsideASubmodule) {
  files["deps/gt/LICENSE"] = bsd;
  files["deps/gt/docs/Guide.md"] =
      "# Guide\n" + std::string(20000, 'x') +
      "\n\nUnless [noted](https://example.org), and the content of this page is licensed under the "
      "[Creative Commons Attribution 2.5 License](https://example.org).\n";
  list("deps/gt: 3-clause BSD\n");
  EXPECT_EQ(found(), "error category_b deps/gt/docs/Guide.md");
}

TEST_F(LicenseTrap, LicencesInNestedSubmodulesMissingFromLicense) {
  files["deps/a/LICENSE"] = mit;
  files["deps/a/deps/b/LICENSE"] = bsd;
  files["deps/a/deps/b/b.c"] = with_code(bsd);
  list("deps/a: MIT\n");
  EXPECT_EQ(found(), "error unlisted_license deps/a/deps/b/LICENSE");
}

TEST_F(LicenseTrap, NoticeSaidAndOnwardsWithForeignCopyrightsAndDoubledHeaders) {
  files["NOTICE"] = replace_all(files["NOTICE"], "2020-2026", "2017 and onwards");
  files["a.c"] = with_code(asf + "// Copyright (c) 2017 Example Corp.\n"s);
  files["b.c"] = with_code(asf + std::string(asf));
  EXPECT_EQ(found(),
            "error foreign_copyright a.c\nerror notice_copyright NOTICE\nwarning two_headers b.c");
}

TEST_F(LicenseTrap, DisclaimerWasReplacedByDisclaimerWip) {
  rules.incubating = true;
  for (const char* name : {"DISCLAIMER", "DISCLAIMER-WIP", "DISCLAIMER.txt"}) {
    files[name] = "Apache Widget is undergoing incubation.\n";
    EXPECT_EQ(found(), "") << name;
    files[name] = "";
    EXPECT_EQ(found(), "error disclaimer_text "s + name);
    files.erase(name);
  }
}

TEST_F(LicenseTrap, AFileHasAnAsfHeaderButLicenseListsItAsMit) {
  list(mit_heading + "src/main.cc\n"s);
  EXPECT_EQ(found(), "error license_mismatch src/main.cc");
}

TEST_F(LicenseTrap, AsfHeadersOnNumPyFilesStopAVoteThoughTheyAreListed) {
  files["einsum.cc"] = with_code(asf + std::string(bsd));
  list("einsum.cc: BSD-3-Clause\n");
  EXPECT_EQ(found(), "error two_headers einsum.cc");
  files["einsum.cc"] = with_code(with_code(asf) + bsd);
  EXPECT_EQ(found(), "warning two_headers einsum.cc");
}

TEST_F(LicenseTrap, BinaryPackagesBundledCudaAndCudnn) {
  is_binary = true;
  for (const char* name :
       {"libcudart.so.11.0", "libcudnn_ops-1a2b3c4d.so.8", "libcudf.so", "libwidget_cuda.so"}) {
    files["lib/"s + name] = "\177ELF\2\1\1\0"s;
  }
  EXPECT_EQ(found(),
            "error category_x lib/libcudart.so.11.0\n"
            "error category_x lib/libcudnn_ops-1a2b3c4d.so.8");
  EXPECT_EQ(found(inspect_binaries), "");
}

// This code names every licence, and its tests are full of headers.
TEST_F(LicenseTrap, TheChecksRunOnACheckoutBeforeAnyCandidateIsCut) {
  const fs::path root = ASSAY_ROOT;
  for (const char* folder : {"release", "runtime", "docs"}) {
    for (const auto& entry : fs::recursive_directory_iterator(root / folder)) {
      if (entry.is_regular_file()) files[entry.path().lexically_relative(root)] = read_file(entry);
    }
  }
  ASSERT_TRUE(files.contains("release/licenses/wordings.cpp"));
  EXPECT_EQ(found(), "");
  EXPECT_EQ(found(inspect_headers), "");
}

}  // namespace
}  // namespace assay::release::sample
