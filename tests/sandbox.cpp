// SPDX-License-Identifier: Apache-2.0
#include "tests/sandbox.h"

#include <thread>

#include "support/regex.h"
#include "support/units.h"

namespace assay::test {
namespace {

Json entry_for(const Json& entries, const std::string& test) {
  for (const auto& entry : entries) {
    if (entry.at("test") == test) return entry;
  }
  throw std::runtime_error("nothing for '" + test + "' in " + entries.dump(1));
}

}  // namespace

std::string Answer::text(const std::string& pointer) const {
  const Json::json_pointer path(pointer);
  if (!json.contains(path)) return "(no " + pointer + " after: " + log + ")";
  return json.at(path).is_string() ? json.at(path).get<std::string>() : json.at(path).dump();
}

std::map<std::string, std::string> Answer::outcomes() const {
  std::map<std::string, std::string> outcomes;
  for (const auto& result : json.at("results")) {
    // A test that is reported twice then matches nothing.
    outcomes[result.at("test").is_null() ? "" : result.at("test").get<std::string>()] +=
        result.at("outcome").get<std::string>();
  }
  return outcomes;
}

Json Answer::failure(const std::string& test) const {
  return entry_for(json.at("failures"), test);
}
Json Answer::result(const std::string& test) const {
  return entry_for(json.at("results"), test);
}

Sandbox::Sandbox() {
  fs::create_directory(root());
  const Environment inherited = current_environment();
  env = {{"PATH", program_dir().string() + ":" + value_of(inherited, "PATH")},
         {"HOME", outside()},
         {"OUTSIDE", outside()},
         {"ZOO", program_dir() / "subjects/gtest_zoo"},
         {"GIT_CONFIG_NOSYSTEM", "1"}};
}

void Sandbox::write(const std::string& path, std::string_view content) const {
  write_file(root() / path, content);
}

void Sandbox::write_script(const std::string& path, const std::string& body) const {
  write(path, "#!/bin/sh\n" + body + "\n");
  fs::permissions(root() / path, fs::perms::owner_exec, fs::perm_options::add);
}

void Sandbox::project(const std::string& yaml) const {
  write("assay.yaml", "version: 1\n" + yaml);
}

std::string Sandbox::empty_build() const {
  write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\nproject(empty NONE)\n");
  return "build: {system: cmake}\n";
}

void Sandbox::copy_example(const std::string& name) const {
  for (const auto& entry : fs::directory_iterator(source_root() / "examples" / name)) {
    if (entry.is_regular_file()) write(entry.path().filename(), read_file(entry.path()));
  }
}

std::string Sandbox::shell(const std::string& command) const {
  const Captured done = capture({.argv = {"sh", "-ec", command}, .env = env, .cwd = root()});
  EXPECT_EQ(done.status, 0) << command << "\n" << done.out << done.err;
  return std::string(trim(done.out));
}

void Sandbox::commit() const {
  shell(
      "git init -q .; git add -A; git -c user.name=Test -c user.email=test@example.org "
      "commit -q --allow-empty -m change");
}

Command Sandbox::command(const Strings& arguments) const {
  Command command{.argv = arguments, .env = env, .cwd = root()};
  command.argv.insert(command.argv.begin(), "assay");
  return command;
}

Answer Sandbox::ask(Strings arguments) const {
  arguments.emplace_back("--json");
  const Captured done = assay(arguments);
  Answer answer{
      .status = done.status, .json = Json::parse(done.out, nullptr, false), .log = done.err};
  EXPECT_TRUE(answer.json.is_object()) << done.out << done.err;
  return answer;
}

std::string Sandbox::report(const std::string& file) const {
  return read_file(root() / ".assay/reports/latest" / file);
}

std::map<std::string, std::string> Sandbox::ctests_outcomes() const {
  const std::string log = shell("cd .assay/builds/*/; ctest -j2 2>&1 || true");
  const Regex line(
      R"(Test +#\d+: (.*?) \.+ *\** *(Passed|Failed|Skipped|Timeout|Exception|Not Run \(Disabled\)|Not Run))");
  const Environment words = {{"Passed", "passed"},     {"Failed", "failed"},
                             {"Skipped", "skipped"},   {"Timeout", "timed_out"},
                             {"Exception", "crashed"}, {"Not Run (Disabled)", "skipped"},
                             {"Not Run", "failed"}};
  std::map<std::string, std::string> outcomes;
  for (const auto text : split_lines(log)) {
    if (const auto match = line.first(text))
      outcomes[std::string((*match)[1])] = words.at(std::string((*match)[2]));
  }
  return outcomes;
}

fs::path source_root() {
  return read_file(program_dir() / "subjects/source-root");
}

bool eventually(const std::function<bool()>& condition) {
  for (const auto started = Clock::now(); since(started) < std::chrono::minutes(1);) {
    if (condition()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return false;
}

bool is_alive(const fs::path& pid_file) {
  const auto status = try_read_file(fs::path("/proc") / trim(read_file(pid_file)) / "stat");
  return status && !contains(*status, ") Z ");
}

std::string unwrapped(const std::string& text) {
  return Regex(R"(\s+)").replace(text, " ");
}

}  // namespace assay::test
