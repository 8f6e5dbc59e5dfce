// SPDX-License-Identifier: Apache-2.0
#include "tests/candidate/release_sandbox.h"

namespace assay::test {
namespace {

using testing::Contains;

class Source : public ReleaseSandbox {
 protected:
  void release_section(const std::string& yaml) const {
    shell("sed -i '/^release:/,$d' assay.yaml; printf 'release:\\n%s\\n' " + shell_quote(yaml) +
          " >>assay.yaml");
  }

  Strings after(const std::string& script, const Strings& flags = {}) const {
    cut();
    repack(script);
    return kinds_in(verify(flags).json);
  }

  /// `lib`, which has `inner` as a submodule of its own.
  void add_submodules() const {
    commit();
    shell(R"(add() { git -c protocol.file.allow=always submodule -q add "$@"; }
      for name in inner lib; do (
        git init -q "$OUTSIDE/$name"; cd "$OUTSIDE/$name"; echo $name >$name.txt
        [ $name = inner ] || add ../inner inner
        git add -A; git commit -qm first
      ); done
      add ../lib third/lib; git -c protocol.file.allow=always submodule -q update --init --recursive)");
  }
};

TEST_F(Source, EachDifferenceFromTheTagIsTheGitChecks) {
  EXPECT_THAT(after("sed -i s/42/43/ src/data.py"), ElementsAre("git/changed"));
  EXPECT_THAT(verify().log, AllOf(HasSubstr("-ANSWER = 42"), HasSubstr("+ANSWER = 43")));
  EXPECT_THAT(after("touch src/extra.m4"), ElementsAre("git/added"));
  EXPECT_THAT(after("rm src/data.py"), ElementsAre("git/missing"));
  EXPECT_THAT(after("ln -sf check.sh src/data.py"), testing::Contains("git/changed"));
  EXPECT_THAT(after("chmod -x src/check.sh"), ElementsAre("git/mode?"));
  EXPECT_THAT(after("sed -i 's/$/\\r/' src/data.py"), ElementsAre("git/line_ends?"));
}

TEST_F(Source, WhatGitArchiveWritesEqualsTheTagAndWhatAssayCuts) {
  write(".gitattributes",
        "/ci export-ignore\n*.tmp export-ignore\n*.bat text eol=crlf\nstamp export-subst\nid "
        "ident\n");
  write("src/.gitattributes", "keep.tmp -export-ignore\n");
  for (const char* name :
       {"ci/deep/job", "a.tmp", "src/keep.tmp", "run.bat", "id", "n\xc3\xa4me e\xcc\x81"})
    write(name, "one $Id$\ntwo\n");
  write(std::string(90, 'd') + "/" + std::string(200, 'f'), "long");
  write("stamp", "commit: $Format:%H$ at $Format:%cI$\n");
  shell("ln -s ../LICENSE src/link");
  cut();
  shell(R"(mkdir "$OUTSIDE/ours" "$OUTSIDE/gits"; tar -C "$OUTSIDE/ours" -xf "$ARCHIVE"
           git archive --prefix=demo-1.2.0/ 1.2.0.rc1 | tar -C "$OUTSIDE/gits" -x; diff -r --no-dereference "$OUTSIDE/ours" "$OUTSIDE/gits")");
  EXPECT_THAT(kinds_in(verify().json), IsEmpty());

  write("stamp",
        "v = \"$Format:%h$\"; refs = \"$Format:%d$\"; all = '$Format:%D|%(describe:tags)$'\n");
  tag();
  shell(
      "git branch other; git archive --prefix=demo-1.2.0/ -o \"$ARCHIVE\" 1.2.0.rc1; git branch -D "
      "other");
  reseal();
  EXPECT_THAT(kinds_in(verify().json), IsEmpty());
  repack("sed -i 's/tag: /\"; evil(); \"/' stamp");
  EXPECT_THAT(kinds_in(verify().json), ElementsAre("git/changed"));
}

TEST_F(Source, EveryFormatIsCutReproduciblyAndVerifies) {
  write("n\xc3\xa4me", "x");
  shell("ln -s ../LICENSE src/link");
  for (const std::string ending : {"tar.gz", "tar.xz", "tar.bz2", "tar.zst", "zip"}) {
    const std::string name = "demo-1.2.0." + ending;
    cut({"--name", name});
    EXPECT_THAT(kinds_in(verify().json), IsEmpty()) << name;
    env["NAME"] = name;
    shell(R"(cd "$OUTSIDE"; rm -rf clone; git clone -q --bare 'my project' clone; umask 077
             TZ=Asia/Tokyo LC_ALL=C.UTF-8 assay candidate 1.2.0.rc1 --repo clone --no-sign -o again --name $NAME
             cmp dist/$NAME again/$NAME; cd again; sha512sum -c $NAME.sha512)");
  }
}

TEST_F(Source, HardLinksAndSparseFilesAreReadAsTheirContent) {
  write("copy", "same\n");
  write("twin", "same\n");
  shell("truncate -s 3M holes; echo end >>holes");
  cut();
  repack("ln -f copy twin; rm holes; truncate -s 3M holes; echo end >>holes", "--sparse");

  EXPECT_THAT(kinds_in(verify().json), IsEmpty());
}

TEST_F(Source, SubmodulesAreCutAndComparedAtAnyDepth) {
  add_submodules();
  cut();
  EXPECT_THAT(shell("tar tf \"$ARCHIVE\""), HasSubstr("third/lib/inner/inner.txt"));
  EXPECT_THAT(kinds_in(verify().json), IsEmpty());
  const Answer fetched = verify({"--repo", "file://" + root().string()});
  EXPECT_EQ(check_in(fetched.json, "git")["status"], "passed") << fetched.log;

  EXPECT_THAT(after("echo evil >third/lib/inner/inner.txt"), ElementsAre("git/changed"));
  EXPECT_THAT(after("rm -r third"), ElementsAre("git/submodule_left_out?"));
}

TEST_F(Source, ASubmoduleThatCannotBeReadIsNeverPassed) {
  add_submodules();
  cut();
  shell(R"(rm -rf "$OUTSIDE/lib" .git/modules third/lib)");

  EXPECT_EQ(check_in(verify().json, "git")["status"], "not_run");
  const Captured again = assay({"candidate", "1.2.0.rc1", "--no-sign"});
  EXPECT_EQ(again.status, 3);
  EXPECT_THAT(again.err, HasSubstr("third/lib"));
}

TEST_F(Source, DeclaredExclusionsAndChangesAreShownAndOthersRefused) {
  write("docs/big.txt", "big\n");
  write("tools/strip", "sed -i /ANSWER/d src/data.py; echo \"$1\" >VERSION\n");
  write("left-out", "\xef\xbb\xbf# not ours\r\n\r\ntools\r\n");
  const std::string common =
      "  exclude: [/docs]\n  exclude_from: left-out\n  prepare:\n    - sh tools/strip ${{ version "
      "}}\n";
  release_section(common + "  changed: [src/data.py]");
  tag();
  EXPECT_THAT(assay({"candidate", "1.2.0.rc1", "--no-sign"}).err,
              HasSubstr("not declared, so the archive would fail 'verify': VERSION"));

  release_section(common + "  changed: [src/data.py, VERSION]");
  cut();
  EXPECT_THAT(shell("tar tf \"$ARCHIVE\""), AllOf(Not(HasSubstr("docs")), Not(HasSubstr("tools"))));
  const Answer declared = verify();
  EXPECT_THAT(kinds_in(declared.json), IsEmpty());
  EXPECT_THAT(declared.log, AllOf(HasSubstr("-ANSWER = 42"), HasSubstr("VERSION (added)")));

  // The same declarations stand in the candidate's own file, where they count only if trusted.
  const Strings elsewhere = {"-C", outside(), "--repo", root()};
  EXPECT_THAT(kinds_in(verify(elsewhere).json),
              ElementsAre("git/added", "git/changed", "git/missing"));
  EXPECT_THAT(kinds_in(verify({"-C", outside(), "--repo", root(), "--trust-project-file"}).json),
              IsEmpty());
}

TEST_F(Source, AFileInGitLfsIsComparedByItsDigest) {
  write("model", "weights");
  write(".gitattributes", "model filter=lfs\n");
  commit();
  shell(
      R"(id=$(sha256sum <model | cut -c1-64); dir=.git/lfs/objects/$(echo $id | cut -c1-2)/$(echo $id | cut -c3-4); mkdir -p $dir; mv model $dir/$id
           printf 'version spec/v1\noid sha256:%s\nsize 7\n' $id >model)");

  EXPECT_THAT(after("grep -q weights model"), IsEmpty());
  EXPECT_THAT(after("echo other >model"), ElementsAre("git/changed"));
}

TEST_F(Source, TheNameTheTagAndTheSourceMustAgreeOnTheVersion) {
  cut();
  shell("git tag v1.3.0-rc1; git tag 1.2.0.rc2");
  EXPECT_THAT(kinds_in(verify({"--tag", "v1.3.0-rc1"}).json), ElementsAre("version/tag_differs"));
  EXPECT_THAT(kinds_in(verify({"--tag", "1.2.0.rc2"}).json), ElementsAre("version/tag_differs"));

  shell("sed -i s/1.2.0/1.1.0/ CMakeLists.txt");
  EXPECT_THAT(after("true"), ElementsAre("version/source_differs"));

  write("src/version.h", "#define MAJOR 1\n#define MINOR 2\n#define PATCH 0\n");
  release_section(
      R"(  version: {file: src/version.h, match: 'MAJOR (\d+)\n.*MINOR (\d+)\n.*PATCH (\d+)'})");
  EXPECT_THAT(after("true"), IsEmpty());
  write("src/version.h", "");
  EXPECT_THAT(after("true"), ElementsAre("version/not_stated"));
}

TEST_F(Source, TheSourceCarriesTheVersionWithoutItsRc) {
  write("NEWS.md", "<!-- SPDX-License-Identifier: Apache-2.0 -->\nChange log\n\n## 1.2.0-rc1\n");
  write("VERSION", "1.2.0rc1\n");

  EXPECT_THAT(after("true", {"--policy", "asf"}),
              ElementsAre("version/rc_in_source", "version/rc_in_source?"));
}

TEST_F(Source, LicenceDefectsAreEachCaughtByTheirOwnCheck) {
  const auto found_with = [&](const std::string& script) {
    commit();
    shell(script);
    const Strings kinds = after("true", {"--policy", "asf"});
    shell("git reset -q --hard HEAD^");
    return kinds;
  };
  const auto only = [](const char* check) {
    return AllOf(Not(IsEmpty()), testing::Each(StartsWith(check)));
  };
  EXPECT_THAT(found_with("rm NOTICE"), only("license/"));
  EXPECT_THAT(found_with("echo '// SPDX-License-'Identifier: GPL-3.0-only >src/gnu.c"),
              only("license/"));
  EXPECT_THAT(found_with("seq -f 'int f%g(void);' 40 >src/bare.c"), only("headers/"));
  EXPECT_THAT(found_with("cp /bin/true src/picture.png"), only("binaries/"));
}

TEST_F(Source, TheLicenceChecksRunOnACheckoutBeforeAnyCandidateIsCut) {
  write(".gitignore", "/out\n");
  shell("mkdir out; cp /bin/true out/");
  commit();
  const Answer clean = ask({"verify", ".", "--policy", "asf"});
  EXPECT_EQ(clean.status, 0) << clean.log;
  EXPECT_EQ(check_in(clean.json, "binaries")["status"], "passed");
  EXPECT_EQ(check_in(clean.json, "signature")["status"], "not_run");

  shell("cp /bin/true src/; rm -rf .git out");
  EXPECT_THAT(kinds_in(ask({"verify", "--checkout", ".", "--policy", "asf"}).json),
              ElementsAre(StartsWith("binaries/")));
}

TEST_F(Source, BinaryPackagesGetTheChecksThatApplyToThem) {
  cut();
  env["ARCHIVE"] = dist() / "demo-1.2.0-bin.tar.gz";
  shell(
      R"(mkdir "$OUTSIDE/demo"; cp LICENSE NOTICE /bin/true "$OUTSIDE/demo"; tar -C "$OUTSIDE" -czf "$ARCHIVE" demo)");
  reseal();
  EXPECT_THAT(kinds_in(verify({"--policy", "asf"}).json), IsEmpty());

  shell(R"(cp /bin/true "$OUTSIDE/demo/libcudnn.so.8"; tar -C "$OUTSIDE" -czf "$ARCHIVE" demo)");
  reseal();
  env["ARCHIVE"] = dist() / "demo_1.2.0_amd64.deb";
  shell("echo x >\"$ARCHIVE\"");
  reseal();
  const Answer answer = verify({"--policy", "asf"});
  EXPECT_THAT(kinds_in(answer.json), ElementsAre(StartsWith("license/")));
  EXPECT_THAT(answer.text("/not_checked"), HasSubstr("what demo_1.2.0_amd64.deb holds"));
}

TEST_F(Source, WaiversAndOverridesComeFromTheVotersFileAndStayVisible) {
  cut();
  repack("touch src/extra; rm src/data.py");
  const auto with = [&](const std::string& yaml) {
    write_file(outside() / "voter.yaml", "version: 1\nrelease:\n  " + yaml + "\n");
    return verify({"--config", outside() / "voter.yaml"});
  };
  EXPECT_THAT(kinds_in(with("waive: [{check: git, paths: [src/extra], reason: generated}]").json),
              ElementsAre("git/added~", "git/missing"));
  const Answer waived = with("waive: {check: git, reason: known}");
  EXPECT_EQ(waived.status, 0);
  EXPECT_EQ(check_in(waived.json, "git")["status"], "warning");
  EXPECT_THAT(waived.log, HasSubstr("reason: known"));
  EXPECT_THAT(kinds_in(with("policy: {checks: {git: advisory}}").json),
              ElementsAre("git/added?", "git/missing?"));
  EXPECT_EQ(check_in(with("policy: {base: asf, checks: {git: off}}").json, "git")["status"],
            "not_run");

  write_file(dist() / "assay.yaml",
             "version: 1\nrelease: {waive: {check: git, reason: trust me}}\n");
  EXPECT_THAT(kinds_in(ask({"verify", "-C", dist(), ".", "--keys", keys(), "--repo", root()}).json),
              Contains("git/added"));
}

TEST_F(Source, CuttingAgainKeepsOthersSignaturesAndRefusesAChangedArchive) {
  cut();
  const Strings again = {"candidate", "1.2.0.rc1", "-o", dist(), "--sign", key("Second")};
  EXPECT_EQ(assay(again).status, 0);
  EXPECT_EQ(assay(again).status, 0);
  EXPECT_EQ(shell("grep -c BEGIN \"$ARCHIVE.asc\""), "2");

  write("more", "x");
  tag();
  EXPECT_THAT(assay(again).err, HasSubstr("--force"));
  const Captured forced = assay({"candidate", "1.2.0.rc1", "-o", dist(), "--no-sign", "--force"});
  EXPECT_THAT(forced.out, HasSubstr("gpg --armor --detach-sign demo-1.2.0.rc1.tar.gz"));
  EXPECT_EQ(shell("ls -A \"$DIST\" | wc -l"), "2");
  EXPECT_THAT(assay({"candidate", "1.2.0.rc1", "--sign", "nobody"}).err,
              HasSubstr("no usable secret key"));
  EXPECT_FALSE(fs::exists(root() / "dist"));
}

TEST_F(Source, SameAsProvesThatThePublishedFilesAreThoseVotedOn) {
  cut();
  const std::string voted = outside() / "voted";
  verify({"-o", outside() / "report.json"});
  env["ARCHIVE"] = dist() / "demo-1.2.0.tar.gz";
  shell(R"(mv "$DIST" "$OUTSIDE/voted"; mkdir "$DIST"; cp "$OUTSIDE"/voted/*.gz "$ARCHIVE")");
  reseal();
  for (const std::string& source : {voted, std::string(outside() / "report.json")}) {
    const Answer same = verify({"-C", outside(), "--same-as", source});
    EXPECT_EQ(same.status, 0) << same.log;
    EXPECT_EQ(check_in(same.json, "same_as")["status"], "passed");
  }

  repack("true");
  EXPECT_THAT(kinds_in(verify({"--same-as", voted}).json),
              ElementsAre("same_as/not_published?", "same_as/not_voted_on"));
  fs::create_directory_symlink(dist(), outside() / "link");
  for (const std::string& itself :
       Strings{dist(), env["ARCHIVE"], outside() / "link", env["ARCHIVE"] + ".sha512"})
    EXPECT_THAT(verify({"--same-as", itself}).text("/error/cause"), HasSubstr("themselves"));
  EXPECT_THAT(ask({"verify", env["ARCHIVE"], "--same-as", dist()}).text("/error/cause"),
              HasSubstr("themselves"));
}

TEST_F(Source, SameAsNoticesSwappedAndUnpublishedFilesByTheMailAlone) {
  cut();
  const auto publish = [&](const std::string& name, const std::string& content) {
    write_file(env["ARCHIVE"] = dist() / name, content);
    reseal();
  };
  publish("demo-x86.deb", "x86");
  publish("demo-arm.deb", "arm");
  const std::string mail = outside() / "mail.txt";
  write_file(mail, shell("cat \"$DIST\"/*.sha512"));
  EXPECT_THAT(kinds_in(verify({"--same-as", mail}).json), IsEmpty());

  publish("demo-x86.deb", "arm");
  EXPECT_THAT(kinds_in(verify({"--same-as", mail}).json),
              ElementsAre("same_as/not_published?", "same_as/swapped"));
}

}  // namespace
}  // namespace assay::test
