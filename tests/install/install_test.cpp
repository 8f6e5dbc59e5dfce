// SPDX-License-Identifier: Apache-2.0
#include "tests/sandbox.h"

namespace assay::test {
namespace {

/// Nothing of the build tree is on PATH.
class Installed : public Sandbox {
 protected:
  Installed() {
    env["BUILD"] = program_dir().parent_path();
    env["PREFIX"] = outside() / "my prefix";
    env["PATH"] = env["PREFIX"] + "/bin:/usr/bin:/bin";
    project(
        "build: {system: script, shell: 'cc -g crash.c -o ${{ build.dir }}/crash'}\n"
        "suites:\n  crash: {kind: command, run: '${{ build.dir }}/crash'}\n");
    write("crash.c", "int main(void) {\n  return *(volatile int*)0;\n}\n");
  }

  void install(const std::string& component) const {
    shell(R"(cmake --install "$BUILD" --prefix "$PREFIX" --component )" + component);
  }

  bool has(const std::string& program) const {
    return find_program(program, env.at("PATH")).has_value();
  }

  void expect_main_job() const { EXPECT_EQ(ask({"run"}).text("/failures/0/frames/0/line"), "2"); }

  /// What bash offers for the last word.
  std::string bash_offers(const std::string& line) const {
    write("../complete", R"sh(source "$PREFIX/share/bash-completion/completions/assay"
compopt() { echo "$2"; }
COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
_assay assay "${@: -1}" "${@: -2:1}"
echo "${COMPREPLY[*]}")sh");
    return shell("bash ../complete " + line);
  }

  /// What a real zsh, on a terminal, makes of the line after a tab.
  std::string zsh_completes(const std::string& line) const {
    write("../.zshrc", R"sh(fpath=("$PREFIX/share/zsh/site-functions" $fpath)
autoload -U compinit && compinit -u -D
keep() { print -r -- $BUFFER > "$OUTSIDE/line"; exit }
zle -N keep && bindkey '^K' keep
PS1=ready)sh");
    write("../complete", R"sh(zmodload zsh/zpty
zpty shell TERM=xterm zsh -d -i
zpty -r shell seen '*ready*'
zpty -wn shell "$1"$'\t\v'
zpty -r shell > /dev/null
cat "$OUTSIDE/line")sh");
    return shell("timeout 60 zsh ../complete " + shell_quote(line));
  }
};

TEST_F(Installed, AssayDoesItsJobAndHasItsManual) {
  install("assay");

  expect_main_job();
  EXPECT_EQ(shell(R"(ls "$PREFIX/bin")"), "assay\nassay-trace");
  shell(
      R"(cd "$PREFIX/share"; test -s assay/assay.schema.json; test -s doc/assay/docs/running.md)");
}

TEST_F(Installed, ManFindsAPageThatItFormatsWithoutComplaint) {
  if (!has("man")) GTEST_SKIP() << "man-db is not installed";
  install("assay");

  EXPECT_THAT(unwrapped(shell("man --warnings assay 2> ../warnings")),
              AllOf(HasSubstr("assay vote tally"), HasSubstr("--shard I/N"), HasSubstr("130")));
  EXPECT_EQ(read_file(outside() / "warnings"), "");
}

TEST_F(Installed, BashCompletesCommandsFlagsAndValues) {
  install("assay");

  EXPECT_EQ(bash_offers("assay va"), "validate");
  EXPECT_EQ(bash_offers("assay -C dir vote ca"), "call cancel");
  EXPECT_EQ(bash_offers("assay run --ret"), "--retries");
  EXPECT_EQ(bash_offers("assay report --format ju"), "junit");
  EXPECT_EQ(bash_offers("assay report --format = ju"), "junit");
  EXPECT_EQ(bash_offers("assay run --seed ''"), "");
  EXPECT_EQ(bash_offers("assay run -C ''"), "dirnames");
  EXPECT_EQ(bash_offers("assay triage cr"), "default");
  EXPECT_EQ(bash_offers("assay repro --from ''"), "default");
}

TEST_F(Installed, ZshCompletesCommandsFlagsAndValues) {
  if (!has("zsh")) GTEST_SKIP() << "zsh is not installed";
  install("assay");

  EXPECT_EQ(zsh_completes("assay va"), "assay validate");
  EXPECT_EQ(zsh_completes("assay vote ta"), "assay vote tally");
  EXPECT_EQ(zsh_completes("assay run --fail-f"), "assay run --fail-fast");
  EXPECT_EQ(zsh_completes("assay report --format ju"), "assay report --format junit");
  EXPECT_EQ(zsh_completes("assay triage cr"), "assay triage crash.c");
}

TEST_F(Installed, TheDebAndTheTarballEachHoldAWorkingAssayAndNoOprt) {
  if (!has("dpkg-shlibdeps") || !has("file")) GTEST_SKIP() << "dpkg-dev or file is not installed";
  shell(R"(cd "$OUTSIDE"; cpack --config "$BUILD/CPackConfig.cmake" -B packages)");
  shell(
      R"(cd "$OUTSIDE"; dpkg -x packages/*.deb deb; mkdir tar; tar -C tar --strip-components=1 -xf packages/*.tar.gz)");

  EXPECT_THAT(shell("dpkg --field ../packages/*.deb Depends"),
              AllOf(HasSubstr("libgit2"), HasSubstr("libdw1"), Not(HasSubstr("dnnl"))));
  EXPECT_EQ(shell("find ../deb ../tar -name 'liboprt*' -o -name oprt"), "");
  for (const char* bin : {"deb/usr/bin", "tar/bin"}) {
    env["PATH"] = (outside() / bin).string() + ":/usr/bin:/bin";
    expect_main_job();
  }
}

class OprtUser : public Installed {
 protected:
  std::string build_and_run(const std::string& flags) const {
    copy_example("oprt-user");
    shell("cmake -S . -B ../tree -G Ninja " + flags +
          " && cmake --build ../tree --target oprt_user");
    return shell("../tree/oprt_user");
  }
};

TEST_F(OprtUser, FindsTheInstalledPackageAfterItWasMoved) {
  if (!fs::exists(program_dir() / "oprt")) GTEST_SKIP() << "oprt is not built";
  install("oprt");
  shell(R"(mv "$PREFIX" ../moved; ../moved/bin/oprt features)");

  EXPECT_EQ(build_and_run(R"(-DCMAKE_PREFIX_PATH="$OUTSIDE/moved")"), "0\n6\n0\n10");

  // The guide's program exits with 0 once its network has learnt.
  const std::string guide = read_file(source_root() / "docs/oprt.md");
  const std::size_t start = guide.find("#include <oprt/oprt.h>");
  write("main.cpp", guide.substr(start, guide.find("```", start) - start));
  shell("cmake --build ../tree && OMP_NUM_THREADS=1 ../tree/oprt_user");
}

TEST_F(OprtUser, BuildsItWithFetchContent) {
  env["SOURCE"] = source_root();

  EXPECT_EQ(
      build_and_run(
          R"sh(-DOPRT_REPOSITORY="file://$SOURCE" -DOPRT_TAG="$(git -C "$SOURCE" rev-parse HEAD)")sh"),
      "0\n6\n0\n10");
}

}  // namespace
}  // namespace assay::test
