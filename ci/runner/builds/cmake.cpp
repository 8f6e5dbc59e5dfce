// SPDX-License-Identifier: Apache-2.0
#include <algorithm>
#include <set>

#include "ci/runner/builds/build_system.h"
#include "ci/runner/builds/tree_stamp.h"
#include "ci/runner/variables.h"
#include "support/digest.h"

namespace assay::ci {
namespace {

/// The environment, with Ninja and ccache chosen where they exist and the user chose nothing else.
/// As variables they cause no warning in a project that lacks one of the languages.
Environment with_defaults(Environment environment) {
  const std::string path = value_of(environment, "PATH");
  if (find_program("ninja", path)) environment.emplace("CMAKE_GENERATOR", "Ninja");
  if (find_program("ccache", path) && !environment.contains("CCACHE_DISABLE")) {
    for (const std::string language : {"C", "CXX", "CUDA"}) {
      environment.emplace("CMAKE_" + language + "_COMPILER_LAUNCHER", "ccache");
    }
    // With -g, the build folder's name would otherwise keep trees from sharing objects.
    environment.emplace("CCACHE_NOHASHDIR", "1");
  }
  return environment;
}

Strings unused_defines_in(std::string_view output, const Environment& define) {
  const auto warning = output.rfind("Manually-specified variables were not used");
  if (warning == std::string_view::npos) return {};
  Strings unused;
  for (const auto line : split_lines(output.substr(warning))) {
    for (const auto& entry : define) {
      if (split(entry.first, ':')[0] == trim(line)) unused.push_back(entry.first);
    }
  }
  return unused;
}

class CMakeBuild {
 public:
  explicit CMakeBuild(const BuildSession& session)
      : session_(session), work_(session.work), environment_(with_defaults(session.environment)) {}

  BuildReport run() {
    fs::create_directories(work_.dir);
    const auto started = TreeStamp::file_time_now(work_.dir);
    const auto previous = TreeStamp::take(work_.dir, environment_);
    const bool kept = previous && can_keep(*previous);
    if (!kept && !configure_afresh()) return {};
    stamp_.set_note("unused", kept ? previous->note("unused") : join(unused_, " "));

    const bool built = compile();
    const bool idle = uses_ninja() ? contains(session_.output(), "ninja: no work to do") : kept;
    BuildReport report{.toolchain = watch_toolchain()};
    if (built) report.status = idle && kept ? BuildStatus::reused : BuildStatus::built;
    const std::string unused = stamp_.note("unused");
    for (const auto name : split(unused, ' ')) {
      if (!name.empty()) report.unused_defines.emplace_back(name);
    }
    if (watch_inputs()) {
      stamp_.set_note("files", stamp_.digest_beside_inputs(session_.files));
      stamp_.save(work_.dir, started);
    }
    return report;
  }

 private:
  bool can_keep(const TreeStamp& previous) const {
    if (previous.digest_beside_inputs(session_.files) != previous.note("files")) return false;
    const bool same_source = previous.note("source") == session_.source_digest;
    if (!uses_ninja()) return same_source;
    if (same_source && !has_missed_something()) return true;
    // Without its cache CMake decides everything anew. If that changes what is to be built,
    // programs that are no longer part of it must not stay behind.
    if (!same_source) fs::remove(work_.dir / "CMakeCache.txt");
    return configure() && rules_digest() == previous.note("rules");
  }

  /// Whether the project looked for a file or package in vain, which may be there by now.
  bool has_missed_something() const {
    static const Regex missed(R"(^(\w+):\w+=.*-NOTFOUND$)");
    const std::string cache = try_read_file(work_.dir / "CMakeCache.txt").value_or("");
    return std::ranges::any_of(split_lines(cache), [](std::string_view line) {
      return !line.starts_with("CMAKE_") && missed.found_in(line);
    });
  }

  bool uses_ninja() const { return fs::exists(work_.dir / "build.ninja"); }

  /// Of the commands that would build the targets from nothing.
  std::string rules_digest() const {
    Strings argv = {"ninja", "-t", "commands"};
    argv.insert(argv.end(), work_.targets.begin(), work_.targets.end());
    return digest_of({capture({.argv = argv, .env = environment_, .cwd = work_.dir}).out});
  }

  bool step(Strings argv) const {
    return session_.step({.argv = std::move(argv), .env = environment_, .cwd = work_.source});
  }

  bool configure() const {
    Strings argv = {"cmake", "-S", work_.source, "-B", work_.dir};
    for (const auto& [name, value] : work_.define) {
      argv.push_back(std::string("-D").append(name).append("=").append(value));
    }
    argv.insert(argv.end(), work_.args.begin(), work_.args.end());
    return step(std::move(argv));
  }

  bool configure_afresh() {
    if (!remove_tree(work_.dir)) {
      throw WorkError({.cause = "cannot empty the build tree " + work_.dir.string()});
    }
    if (!configure()) return false;
    unused_ = unused_defines_in(session_.output(), work_.define);
    return true;
  }

  bool compile() const {
    Strings argv = {"cmake", "--build", work_.dir, "--parallel", std::to_string(session_.jobs)};
    if (!work_.targets.empty()) argv.emplace_back("--target");
    argv.insert(argv.end(), work_.targets.begin(), work_.targets.end());
    return step(std::move(argv));
  }

  std::map<std::string, std::string> watch_toolchain() {
    static const Regex chosen(R"re(^set\(CMAKE_(\w+)_COMPILER "([^"]+)"\))re");
    std::map<std::string, std::string> toolchain;
    toolchain["cmake"] = stamp_.watch_tool("cmake", environment_);
    for (const auto& file :
         expand_glob(escape_glob(work_.dir.native()) + "/CMakeFiles/*/CMake*Compiler.cmake")) {
      const std::string text = read_file(file);
      const auto match = chosen.first(text);
      if (!match) continue;
      const fs::path compiler = (*match)[2];
      toolchain[std::string((*match)[1])] = stamp_.watch_tool(compiler, environment_);
      // One of the same name that appears earlier on PATH would be a fresh tree's choice.
      stamp_.watch_tool(compiler.filename(), environment_);
    }
    return toolchain;
  }

  /// The files outside the tree that a Ninja tool lists on lines that start with `prefix`.
  std::optional<std::set<fs::path>> ask_ninja(Strings tool, std::string_view prefix) const {
    tool.insert(tool.begin(), {"ninja", "-t"});
    const Captured answer = capture({.argv = tool, .env = environment_, .cwd = work_.dir});
    if (answer.status != 0) return std::nullopt;
    std::set<std::string_view> names;
    for (const auto line : split_lines(answer.out)) {
      if (line.starts_with(prefix)) names.insert(line.substr(prefix.size()));
    }
    std::set<fs::path> paths;
    for (const auto name : names) {
      if (const auto path = work_.dir / name; !is_within(path, work_.dir)) paths.insert(path);
    }
    return paths;
  }

  void watch_script(const fs::path& path) {
    static const Regex variable(R"(ENV\{(\w+)\})");
    stamp_.watch_configuration(path);
    if (contains(path.native(), "/Modules/") && !is_within(path, work_.source)) return;
    const std::string text = try_read_file(path).value_or("");
    for (std::string_view rest = text; const auto match = variable.first(rest);) {
      stamp_.watch_variable(std::string((*match)[1]), environment_);
      rest = {(*match)[0].end(), rest.end()};
    }
  }

  /// False if they cannot be found out. Other generators' trees last only while the source does.
  bool watch_inputs() {
    stamp_.set_note("source", session_.source_digest);
    for (const auto& variable : environment_) {
      if (steers_builds(variable.first)) stamp_.watch_variable(variable.first, environment_);
    }
    // A package that was installed since may change what a check for a header or library finds.
    stamp_.watch_configuration("/var/lib/dpkg/status");
    if (!uses_ninja()) return true;
    stamp_.set_note("rules", rules_digest());
    const auto scripts = ask_ninja({"query", "build.ninja"}, "    | ");
    const auto sources = ask_ninja({"targets", "rule"}, "");
    const auto headers = ask_ninja({"deps"}, "    ");
    if (!scripts || !sources || !headers) return false;
    for (const auto& path : *scripts) watch_script(path);
    for (const auto& path : *sources) stamp_.watch_input(path);
    for (const auto& path : *headers) stamp_.watch_input(path);
    return true;
  }

  const BuildSession& session_;
  const BuildWork& work_;
  Environment environment_;
  TreeStamp stamp_;
  Strings unused_;
};

class CMake final : public BuildSystem {
 public:
  std::string_view id() const override { return "cmake"; }
  Strings programs() const override { return {"cmake"}; }
  BuildReport build(const BuildSession& session) const override {
    return CMakeBuild(session).run();
  }
};

}  // namespace

const BuildSystem& cmake_system() {
  static const CMake system;
  return system;
}

}  // namespace assay::ci
