// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/variables.h"

namespace assay::ci {
namespace {

bool belongs_to_session(std::string_view name) {
  static const Regex session(
      "^(_|HOME|USER|LOGNAME|MAIL|SHELL|SHLVL|PWD|OLDPWD|HOSTNAME|TMPDIR|TERM|COLORTERM|COLUMNS|"
      "LINES|LS_COLORS|NO_COLOR|DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|WINDOWID|STY|MAKEFLAGS|"
      "MAKELEVEL|WORKSPACE|WORKSPACE_TMP|BUILD_(ID|NUMBER|TAG|URL)|JOB_(NAME|BASE_NAME|URL)|"
      "NODE_(NAME|LABELS)|GPG_(TTY|AGENT_INFO)|(?i:(https?|all|no)_proxy)|"
      "(ASSAY|CCACHE|SSH|XDG|DBUS|TMUX|SUDO|JENKINS|HUDSON|GITHUB|SLURM)(_.*)?)$");
  // This one decides whether a cached object can be stale, so a reproduction needs it.
  return session.found_in(name) && name != "CCACHE_NODIRECT";
}

/// The part of `environment` that is recorded, or the part that is not.
Environment part_of(Environment environment, const matrix::Project& project, bool recorded) {
  const Masker masker = masker_for(project, environment);
  std::erase_if(environment, [&](const auto& variable) {
    const auto& [name, value] = variable;
    const bool is_private = masker.is_secret(name, value) || masker.mask(value) != value ||
                            (belongs_to_session(name) && !contains(project.env_references, name));
    return is_private == recorded;
  });
  return environment;
}

}  // namespace

Environment cleaned(Environment inherited, const matrix::Project& project) {
  static const Regex steers_selection(
      "^((GTEST|TESTBRIDGE)_.*|PYTEST_ADDOPTS|XML_OUTPUT_FILE|TEST_PREMATURE_EXIT_FILE|"
      "BENCHMARK_(FILTER|LIST_TESTS|DRY_RUN))$");
  std::erase_if(inherited, [](const auto& entry) {
    // GTEST_ROOT tells CMake where GoogleTest is; GoogleTest itself does not read it.
    return steers_selection.found_in(entry.first) && entry.first != "GTEST_ROOT";
  });
  for (const auto& suite : project.suites) {
    if (suite.module_seed) inherited.erase(suite.module_seed->env);
    if (suite.test_seed) inherited.erase(suite.test_seed->env);
  }
  return inherited;
}

Masker masker_for(const matrix::Project& project, const Environment& environment) {
  Masker masker(project.secrets);
  masker.learn(environment);
  for (const auto& variable : environment) masker.learn_urls(variable.second);
  for (const auto& url : project.diagnose_urls) masker.learn_urls(url);
  return masker;
}

Environment to_record(const Environment& environment, const matrix::Project& project) {
  return part_of(environment, project, true);
}

Strings secret_names(const Environment& environment, const matrix::Project& project) {
  Strings names;
  for (const auto& variable : part_of(environment, project, false)) {
    if (!belongs_to_session(variable.first)) names.push_back(variable.first);
  }
  return names;
}

Environment restored(const Environment& recorded, const Environment& current,
                     const matrix::Project& project) {
  return merged(part_of(current, project, false), recorded);
}

void add_git_ceiling(Environment& environment, const std::string& dir) {
  std::string& ceilings = environment["GIT_CEILING_DIRECTORIES"];
  if (!contains(":" + ceilings + ":", ":" + dir + ":"))
    ceilings += (ceilings.empty() ? "" : ":") + dir;
}

bool steers_builds(std::string_view name) {
  static const Regex steering(
      "^(PATH|CC|CXX|CPP|FC|AS|ASM|AR|LD|CUDACXX|CUDAHOSTCXX|CUDAARCHS|CUDA_HOME|CUDA_PATH|CPATH|"
      "(C|CXX|CPP|F|ASM|LD|CUDA)FLAGS|(C|CPLUS)_INCLUDE_PATH|(LD_)?LIBRARY_PATH|LD_RUN_PATH|"
      "COMPILER_PATH|GCC_EXEC_PREFIX|SOURCE_DATE_EPOCH|(CMAKE|PKG_CONFIG|NVCC)(_.*)?|.*_ROOT)$");
  return steering.found_in(name);
}

}  // namespace assay::ci
