// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/debugger.h"

#include <algorithm>
#include <fstream>

#include "ci/triage/cause.h"
#include "support/errors.h"

namespace assay::ci {
namespace {

constexpr std::size_t most_frames = 12;
constexpr std::size_t most_variables = 60;
constexpr std::size_t longest_value = 500;
constexpr std::string_view stop_marker = "@@ assay: stopped";

constexpr std::string_view usual_settings = R"(set pagination off
set print thread-events off
set disable-randomization off
handle all nostop noprint pass
handle SIGSEGV SIGBUS SIGFPE SIGILL SIGABRT stop print
unset environment LINES
unset environment COLUMNS
)";

class Timer final : public Watcher {
 public:
  explicit Timer(Duration timeout) : deadline_(Clock::now() + timeout) {}
  void on_output(std::string_view /*bytes*/) override {}
  Clock::time_point deadline() const override { return deadline_; }

 private:
  Clock::time_point deadline_;
};

bool is_native(const Command& command) {
  const auto program = find_program(command.argv.at(0), value_of(command.env, "PATH"));
  std::string magic(4, '\0');
  std::ifstream(program.value_or("")).read(magic.data(), 4);
  return magic == "\177ELF";
}

using Stop = std::vector<FrameLocals>;

/// Reads what `describing_script` makes gdb print.
std::vector<Stop> read_stops(std::string_view text) {
  static const Regex frame(
      R"(^#\d+ +(?:0x[0-9a-f]+ in )?(.+?) \((?:\.\.\.)?\)(?: at (.+):(\d+)| from (.+))?$)");
  static const Regex variable(R"(^([A-Za-z_][\w@.]*) = (.*)$)");
  std::vector<Stop> stops;
  bool is_in_frame = false;
  for (const auto line : split_lines(text)) {
    if (line == stop_marker) stops.emplace_back();
    if (stops.empty()) continue;
    if (const auto head = frame.first(line)) {
      stops.back().push_back({.frame = {.function = std::string((*head)[1]),
                                        .file = std::string((*head)[2]),
                                        .line = parse_integer<int>((*head)[3]).value_or(0),
                                        .module = fs::path((*head)[4]).filename()}});
      is_in_frame = true;
    } else if (line.starts_with('#')) {
      is_in_frame = false;
    } else if (const auto value = variable.first(line); value && is_in_frame) {
      auto& variables = stops.back().back().variables;
      if (variables.size() < most_variables)
        variables.emplace_back((*value)[1], shorten((*value)[2], longest_value));
    }
  }
  return stops;
}

/// Each stop is described twice, first without logging: gdb reads symbols as it needs them, and
/// says so in the middle of a value.
std::string describing_script(const fs::path& log) {
  return std::string(usual_settings) + "set logging file " + log.string() + R"(
set logging redirect on
set width 0
set print frame-arguments presence
set print frame-info location
set print max-depth 3
set filename-display absolute
define describe
  info args
  info locals
end
run
set $stops = 0
while $_thread != 0 && $stops++ < 20
  frame apply 60 -c describe
  set logging on
  echo )" +
         std::string(stop_marker) + R"(\n
  frame apply 60 -c describe
  set logging off
  continue
end
)";
}

/// A test may recover from a signal. The stop that counts
/// is the one in the failure's own function, or else the last.
Stop choose_stop(std::vector<Stop> stops, const Frames& frames) {
  for (auto& stop : stops) {
    // The C library's debug information names files by relative paths, and not its module.
    std::erase_if(stop, [](const FrameLocals& locals) {
      return !is_own_frame(locals.frame) || !locals.frame.file.starts_with('/');
    });
    if (stop.size() > most_frames) stop.resize(most_frames);
  }
  std::erase_if(stops, [](const Stop& stop) { return stop.empty(); });
  const auto top = std::ranges::find_if(frames, is_own_frame);
  const auto same = std::ranges::find_if(stops, [&](const Stop& stop) {
    return top != frames.end() && stop[0].frame.line == top->line &&
           fs::path(stop[0].frame.file).filename() == fs::path(top->file).filename();
  });
  if (stops.empty()) return {};
  return same == stops.end() ? stops.back() : *same;
}

/// gdb on `test`, with `options` of its own. The test is set to stop at a sanitizer's report, a
/// failed check or an exception that its framework would catch.
Command under_gdb(Command test, const Strings& options) {
  for (const char* name : {"ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS", "MSAN_OPTIONS"}) {
    std::string& settings = test.env[name];
    settings += (settings.empty() ? "" : ":") + std::string("abort_on_error=1:halt_on_error=1");
  }
  test.env["ASAN_OPTIONS"] += ":detect_leaks=0";  // LeakSanitizer cannot work under a debugger.
  test.env["GTEST_BREAK_ON_FAILURE"] = "1";
  test.env["GTEST_CATCH_EXCEPTIONS"] = "0";
  test.env["SHELL"] = "/bin/sh";  // gdb starts the test through it.
  if (!is_native(test)) test.argv.insert(test.argv.begin(), "/usr/bin/env");
  Strings argv = {"gdb", "-q"};
  argv.insert(argv.end(), options.begin(), options.end());
  argv.emplace_back("--args");
  test.argv.insert(test.argv.begin(), argv.begin(), argv.end());
  return test;
}

}  // namespace

void require_gdb(const Environment& environment) {
  if (find_program("gdb", value_of(environment, "PATH"))) return;
  throw WorkError({.cause = "gdb is not on PATH", .hint = "install it, as with 'apt install gdb'"});
}

Command crashing_command(const Launch& launch, Command test) {
  const Launch plain{.command = std::move(test), .slot = launch.slot, .trace = launch.trace};
  Timer timer(launch.timeout);
  const Command child = plain.run({}, timer).crashed_child;
  return child.argv.empty() ? plain.command : child;
}

Command debugging_session(Command test, const fs::path& script) {
  write_file(script, std::string(usual_settings) + "run\n");
  return under_gdb(std::move(test), {"-x", script});
}

void add_locals(Observation& seen, const Launch& launch, Command test) {
  const auto note = [&](const std::string& text) {
    seen.note += (seen.note.empty() ? "no locals: " : "; no locals: ") + text;
  };
  if (seen.outcome == Outcome::timed_out) {
    note("the test hangs; 'assay repro --debug' lets you interrupt it");
    return;
  }
  if (!seen.signal.empty()) test = crashing_command(launch, std::move(test));
  const TempDir folder(launch.slot.scratch);
  const fs::path log = folder.path() / "stops";
  write_file(folder.path() / "script", describing_script(log));
  Launch debugged{
      .command = under_gdb(std::move(test), {"-nx", "-batch", "-x", folder.path() / "script"}),
      .slot = launch.slot,
      .timeout = launch.timeout + std::chrono::minutes(2),
      .trace = false};
  debugged.command.env["DEBUGINFOD_URLS"] = "";
  debugged.observe({});
  const auto stops = read_stops(try_read_file(log).value_or(""));
  seen.locals = choose_stop(stops, seen.frames);
  if (stops.empty()) {
    note("in gdb, the test neither crashed nor stopped at a check");
  } else if (std::ranges::all_of(seen.locals,
                                 [](const auto& one) { return one.variables.empty(); })) {
    note("the program has no debug information on its variables; build it with -g");
  }
}

}  // namespace assay::ci
