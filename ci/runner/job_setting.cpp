// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/job_setting.h"

#include <algorithm>

#include "support/digest.h"

namespace assay::ci {
namespace {

constexpr Duration usual_timeout = std::chrono::minutes(10);

/// The folder that a pattern's matches have in common: all before the part with a wildcard.
fs::path fixed_folder(const std::string& pattern) {
  std::string literal;
  for (std::size_t i = 0; i < pattern.size() && !contains("*?[", {&pattern[i], 1}); ++i) {
    if (pattern[i] == '\\' && i + 1 < pattern.size()) ++i;
    literal += pattern[i];
  }
  return fs::path(literal).parent_path();
}

}  // namespace

JobSetting::JobSetting(RunContext& context, const Job& job)
    : context_(context),
      job_(job),
      cell_(job.cell.id()),
      build_dir_(job.build ? context.work().builds[*job.build].dir
                           : fs::path(context.start().build_dir)),
      requirements_(requirements_in(job.cell, job.suite.needs, lookup({}))),
      notable_(notable_lines(job.suite.fail_on)),
      uses_tmp_(!job.suite.artifacts.empty() || refers_to("test.tmp")),
      gives_seed_(refers_to("test.seed") || (job.suite.test_seed && !job.suite.test_seed->match)) {}

JobSetting::JobSetting(const JobSetting& usual, const std::string& round)
    : JobSetting(usual.context_, usual.job_) {
  round_ = round;
  services_ = usual.services_;
  unpacked_ = usual.unpacked_;
  images_variables_ = usual.images_variables_;
}

bool JobSetting::refers_to(std::string_view name) const {
  const auto mentions = [&](const matrix::Template& text) {
    return contains(text.references(), name);
  };
  return std::ranges::any_of(suite().command.words, mentions) ||
         (suite().results && mentions(*suite().results)) ||
         std::ranges::any_of(suite().wrap, mentions) || (suite().cwd && mentions(*suite().cwd)) ||
         std::ranges::any_of(suite().env,
                             [&](const auto& entry) { return mentions(entry.second); });
}

matrix::Lookup JobSetting::lookup(const TestValues& test, const std::string& seed) const {
  const std::string& own = test.own_name;
  // A parameter may hold dots of its own. Python's classes start with a capital, its modules do
  // not.
  static const Regex python_class(R"(\.[A-Z])");
  const std::string plain = own.substr(0, own.find_first_of("([ "));
  const auto dot = plain.rfind('.');
  const auto capital = suite().select.empty() ? std::nullopt : python_class.first(plain);
  const auto module_end =
      capital ? static_cast<std::size_t>((*capital)[0].data() - plain.data()) : dot;
  const auto before = [&](std::size_t end) {
    return end == std::string::npos ? "" : own.substr(0, end);
  };
  return matrix::make_lookup(context_.work().matrix, job_.cell, context_.workspace().environment,
                             {{"source.dir", context_.workspace().source},
                              {"build.dir", build_dir_},
                              {"test.name", own.empty() ? test.name : own},
                              {"test.class", before(dot)},
                              {"test.module", before(module_end)},
                              {"test.member", plain.substr(module_end + 1)},
                              {"test.case", own.substr(dot + 1)},
                              {"test.path", test.program.path},
                              {"test.seed", test.seed},
                              {"test.tmp", test.tmp},
                              {"seed", seed}});
}

Image JobSetting::image() const {
  return expand_image(suite().image, lookup({}), context_.workspace().source);
}

void JobSetting::set_environment(Environment environment) {
  for (const auto& seed : {suite().module_seed, suite().test_seed}) {
    if (seed) environment.erase(seed->env);
  }
  images_variables_ = std::make_shared<Environment>(std::move(environment));
}

std::string JobSetting::unmet_needs(const Site& site) const {
  const Workspace& workspace = context_.workspace();
  return unmet(requirements_, workspace.machine, site,
               merged(inherited(), expand_variables(suite().env, lookup({}))), workspace.source);
}

std::string JobSetting::missing_from_pack(const Site& site) const {
  if (!unpacked_) return {};
  const Command command = command_from(suite().command, {});
  const std::string& program = command.argv[0];
  if ((program == "ctest" || program == "meson") &&
      !site.find_program(program, value_of(command.env, "PATH"))) {
    return program + " lists the tests of the pack " + unpacked_->pack + ", and is not on PATH";
  }
  Strings paths(command.argv.size());
  std::ranges::transform(command.argv, paths.begin(),
                         [&](const auto& word) { return command.cwd / word; });
  return unpacked_->lacks(paths, suite().each ? each_pattern() : "");
}

std::string JobSetting::each_pattern() const {
  const auto plain = lookup({});
  const std::string pattern = suite().each->text([&](std::string_view name) {
    return name.ends_with(".dir") && !name.starts_with("matrix.")
               ? Strings{escape_glob(plain(name).at(0))}
               : plain(name);
  });
  return escape_glob(context_.workspace().source.native()) / fs::path(pattern);
}

std::vector<Program> JobSetting::programs() const {
  if (!suite().each) return {Program()};
  const std::string pattern = each_pattern();
  const fs::path folder = fixed_folder(pattern);
  std::vector<Program> programs;
  for (const auto& path : expand_glob(pattern)) {
    if (std::error_code error; fs::is_directory(path, error)) continue;
    programs.push_back(
        {.name = context_.scrub(path.lexically_relative(folder).native()), .path = path});
  }
  return programs;
}

std::string JobSetting::name_of(const Program& program, const std::string& test) const {
  if (test.empty()) return program.name.empty() ? suite().name : program.name;
  return (program.name.empty() ? "" : program.name + "/") + context_.scrub(test);
}

void JobSetting::set_build(const Build& build) {
  unpacked_ = context_.unpacked(build_dir_);
  // Each machine that builds a Dockerfile gets a digest of its own, and their shards must agree.
  const bool has_own_digest = !context_.work().builds[*job_.build].image.dockerfile.empty();
  for (const auto& [tool, version] : build.toolchain) {
    if (tool != "image" || !has_own_digest) toolchain_ += version + "\n";
  }
}

std::string JobSetting::only_test_of(const Program& program) const {
  const auto& only = context_.work().tests.only;
  const auto job = only.find({cell_, suite().name});
  if (!is_open() || !can_run_one() || job == only.end() || job->second.size() != 1) return {};
  const std::string& name = *job->second.begin();
  const std::string prefix = program.name.empty() ? "" : program.name + "/";
  return name.starts_with(prefix) && name != name_of(program, "") ? name.substr(prefix.size()) : "";
}

std::string JobSetting::shared_results(const Program& program) const {
  if (!suite().results || contains(suite().results->references(), "test.tmp")) return {};
  return context_.workspace().source / suite().results->text(lookup({.program = program}));
}

bool JobSetting::selects(const std::string& name) const {
  return context_.filter().selects(cell_, suite().name, name);
}

bool JobSetting::has_result(const std::string& name) const {
  const auto& results = context_.past().results;
  return !results.empty() && results.contains(key_of(cell_, suite().name, name));
}

std::optional<Duration> JobSetting::last_duration(const std::string& name) const {
  const auto& durations = context_.past().durations;
  const auto found = durations.find(key_of(cell_, suite().name, name));
  return found == durations.end() ? std::nullopt : std::optional(found->second);
}

bool JobSetting::expects_failure(const std::string& name) const {
  bool expects = false;
  for (const auto& pattern : suite().expect_fail) {
    if (!glob_match(pattern, name)) continue;
    const std::scoped_lock lock(mutex_);
    used_patterns_.insert(pattern);
    expects = true;
  }
  return expects;
}

int JobSetting::retries() const {
  return context_.work().tests.retries.value_or(suite().retries);
}

bool JobSetting::has_ended(const matrix::Quarantine& quarantine) const {
  return !quarantine.until.empty() && context_.start().started.substr(0, 10) > quarantine.until;
}

std::string JobSetting::quarantine_of(const std::string& name) const {
  for (const auto& entry : suite().quarantine) {
    if (!glob_match(entry.test, name) || has_ended(entry)) continue;
    return context_.scrub(entry.reason) +
           (entry.until.empty() ? "" : " (until " + entry.until + ")");
  }
  return {};
}

bool JobSetting::can_batch() const {
  return suite().kind != "command" && suite().batch && !uses_tmp_ && !gives_seed_;
}

std::string JobSetting::seed_for(const std::string& name) const {
  const TestChoice& choice = context_.work().tests;
  if (!choice.test_seed.empty() && (gives_seed_ || suite().test_seed)) return choice.test_seed;
  return gives_seed_ ? std::to_string(number_from({run_seed(), suite().name, name})) : "";
}

std::string JobSetting::seed_in(std::string_view output) const {
  if (!suite().test_seed || !suite().test_seed->match) return {};
  const auto match = suite().test_seed->match->last(output);
  return match ? context_.scrub((*match)[1].substr(0, 100)) : "";
}

Seeds JobSetting::seeds_with(const std::string& test_seed, Seeds seeds) const {
  if (suite().module_seed) seeds[suite().module_seed->name] = run_seed();
  if (!test_seed.empty()) seeds[suite().test_seed ? suite().test_seed->name : "test"] = test_seed;
  return seeds;
}

Command JobSetting::command_from(const matrix::CommandTemplate& words,
                                 const TestValues& test) const {
  const Workspace& workspace = context_.workspace();
  const auto values = lookup(test);
  Command command{
      .argv = words.argv(values),
      .env = merged(inherited(), expand_variables(suite().env, values)),
      .cwd = suite().cwd ? workspace.source / suite().cwd->text(values) : workspace.source};
  if (command.argv.empty()) command.argv.emplace_back();
  if (contains(command.argv[0], "/")) command.argv[0] = workspace.source / command.argv[0];
  command.env["PWD"] = command.cwd;
  if (const auto& seed = suite().module_seed; seed && !seed->env.empty()) {
    command.env[seed->env] = run_seed();
  }
  return command;
}

Launch JobSetting::launch(const TestValues& test, Slot& slot) const {
  const auto values = lookup(test);
  Launch launch{.command = command_from(suite().command, test),
                .slot = slot,
                .wrap = matrix::expand_words(suite().wrap, values),
                .timeout = suite().timeout.value_or(usual_timeout),
                .timeout_is_given = suite().timeout.has_value(),
                .list_timeout = suite().list_timeout,
                .trace = suite().trace,
                .notable = &notable_,
                .seed = run_seed(),
                .build_dir = build_dir_,
                .unpacked = unpacked_,
                .cpu_time = suite().benchmarking && suite().benchmarking->cpu_time};
  const auto pass = [&](const std::optional<matrix::Seed>& seed, const std::string& value) {
    if (!seed || value.empty()) return;
    if (!seed->env.empty()) launch.command.env[seed->env] = value;
    const Strings words = matrix::expand_words(seed->arg, lookup(test, value));
    launch.seed_args.insert(launch.seed_args.end(), words.begin(), words.end());
  };
  pass(suite().module_seed, launch.seed);
  pass(suite().test_seed, test.seed);
  if (!suite().list.empty()) launch.lister = command_from(suite().list, test);
  if (suite().results) launch.results = context_.workspace().source / suite().results->text(values);
  if (!test.own_name.empty()) launch.select = matrix::expand_words(suite().select, values);
  if (!launch.wrap.empty() && contains(launch.wrap[0], "/")) {
    launch.wrap[0] = context_.workspace().source / launch.wrap[0];
  }
  return launch;
}

Launch JobSetting::launch_setup(const matrix::CommandTemplate& command, Slot& slot) const {
  // `timeout` is sized for one test, and set-up may fetch or generate data for all of them.
  return {.command = command_from(command, {.tmp = slot.scratch}),
          .slot = slot,
          .timeout = std::max(suite().timeout.value_or(Duration()), usual_timeout),
          .trace = suite().trace,
          .services = services_.get()};
}

}  // namespace assay::ci
