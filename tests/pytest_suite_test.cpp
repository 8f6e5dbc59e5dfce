// SPDX-License-Identifier: Apache-2.0
#include <algorithm>

#include "tests/sandbox.h"

namespace assay::test {
namespace {

using Outcomes = std::map<std::string, std::string>;

class PytestSuite : public Sandbox {
 protected:
  void SetUp() override {
    if (!find_program("pytest", env["PATH"])) GTEST_SKIP() << "needs pytest";
    env["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1";  // They take longer to load than a test to run.
  }

  /// Turns the installed plugins on, and says whether they offer all of `options`.
  bool use_plugins(const Strings& options) {
    env.erase("PYTEST_DISABLE_PLUGIN_AUTOLOAD");
    const std::string help = shell("cd \"$OUTSIDE\"; pytest --help");
    return std::ranges::all_of(options, [&](const auto& option) { return contains(help, option); });
  }

  void module(const std::string& body, const std::string& file = "t.py") const {
    write(file, "import ctypes, logging, os, sys, time, unittest, pytest\n" + body + "\n");
  }

  Answer run(const std::string& settings = "run: pytest t.py") const {
    project("suites:\n  py:\n    kind: pytest\n    " + replace_all(settings, "\n", "\n    ") +
            "\n");
    return ask({"run", "--seed", "5"});
  }
};

/// Without the "t.py::test_" that most names start with.
Outcomes outcomes_of(const Answer& run) {
  Outcomes outcomes;
  for (const auto& [name, outcome] : run.outcomes()) {
    outcomes[replace_all(name, "t.py::test_", "")] = outcome;
  }
  return outcomes;
}

std::string message_of(const Answer& run, const std::string& test) {
  return run.failure(contains(test, ".py") ? test : "t.py::test_" + test)["message"];
}

Strings functions_of(const Answer& run, const std::string& test) {
  Strings functions;
  const Json failure = run.failure("t.py::test_" + test);
  for (const auto& frame : failure["frames"]) {
    if (frame["function"].is_string()) functions.push_back(frame["function"]);
  }
  return functions;
}

TEST_F(PytestSuite, GivesEachOrdinaryTestItsOutcome) {
  module(R"(
def check(n): assert n == 2
def test_fails(): check(1)
def test_passes(): pass
def test_skips(): pytest.skip("no widget here")
@pytest.mark.xfail
def test_xfails(): assert False
@pytest.mark.xfail
def test_xpasses(): pass
@pytest.mark.xfail(run=False)
def test_never_tried(): pass
@pytest.mark.xfail(strict=True)
def test_strict(): pass
@pytest.mark.slow
def test_slow(): assert False
def test_captures(capsys):
    print("mine")
    assert capsys.readouterr().out == "mine\n")");
  const Answer answer = run("run: pytest t.py -m \"not slow\"");

  EXPECT_EQ(outcomes_of(answer), (Outcomes{{"fails", "failed"},
                                           {"passes", "passed"},
                                           {"skips", "skipped"},
                                           {"xfails", "passed"},
                                           {"xpasses", "passed"},
                                           {"never_tried", "skipped"},
                                           {"strict", "failed"},
                                           {"captures", "passed"}}));
  EXPECT_EQ(answer.json["failures"].size(), 2U);
  EXPECT_EQ(message_of(answer, "fails"), "assert 1 == 2");
  EXPECT_THAT(functions_of(answer, "fails"), ElementsAre("check", "test_fails"));
  EXPECT_EQ(answer.failure("t.py::test_fails")["frames"][0]["file"], "t.py");
  EXPECT_EQ(answer.failure("t.py::test_fails")["frames"][0]["line"], 3);
  EXPECT_THAT(message_of(answer, "strict"), HasSubstr("XPASS(strict)"));
  EXPECT_EQ(answer.result("t.py::test_skips")["reason"], "no widget here");
  EXPECT_EQ(answer.result("t.py::test_xfails")["expected_failure"], true);
}

TEST_F(PytestSuite, FailsErrorsInFixturesWhichExpectFailDoesNotCover) {
  module(R"(
@pytest.fixture
def early(): raise KeyError("k")
@pytest.fixture
def late():
    yield
    raise OSError("stuck")
def test_early(early): pass
def test_late(late): pass
def test_unknown(nothing): pass)");
  const Answer answer = run("run: pytest t.py\nexpect_fail: '*'");

  EXPECT_EQ(message_of(answer, "early"), "error in set-up: KeyError: 'k'");
  EXPECT_EQ(message_of(answer, "late"), "error in tear-down: OSError: stuck");
  EXPECT_THAT(message_of(answer, "unknown"), HasSubstr("fixture 'nothing' not found"));
}

TEST_F(PytestSuite, PinsEveryKindOfDeathOnTheRightTestAndGoesOn) {
  module(R"(
def test_first(): __import__("faulthandler").disable()
def wreck(): ctypes.string_at(8)
def test_crashes():
    print("last words")
    logging.warning("last record")
    wreck()
def test_exits(): os._exit(0)
def test_quits(): pytest.exit("enough", returncode=0)
def test_interrupts(): raise KeyboardInterrupt
def test_is_killed(): os.kill(os.getpid(), 9)
def test_forks():
    if os.fork() == 0: os._exit(0)
    os.wait()
def test_last(): pass)");
  const Answer answer = run();

  EXPECT_EQ(outcomes_of(answer), (Outcomes{{"first", "passed"},
                                           {"crashes", "crashed"},
                                           {"exits", "failed"},
                                           {"quits", "failed"},
                                           {"interrupts", "failed"},
                                           {"is_killed", "crashed"},
                                           {"forks", "passed"},
                                           {"last", "passed"}}));
  EXPECT_EQ(answer.json["failures"].size(), 5U);
  const Json crash = answer.failure("t.py::test_crashes");
  EXPECT_EQ(crash["signal"], "SIGSEGV");
  EXPECT_THAT(crash["output"].dump(), AllOf(HasSubstr("last words"), HasSubstr("last record")));
  EXPECT_THAT(join(functions_of(answer, "crashes"), " "),
              AllOf(HasSubstr("ffi_call"), testing::EndsWith("string_at wreck test_crashes")));
  EXPECT_THAT(message_of(answer, "exits"), HasSubstr("status 0 in the middle of the test"));
  EXPECT_THAT(message_of(answer, "quits"), HasSubstr("enough"));
}

TEST_F(PytestSuite, TimesEachTestByItselfAndSaysWhereItHung) {
  module(R"(
def wait(): time.sleep(100)
def test_hangs(): wait()
@pytest.mark.parametrize("n", range(3))
def test_slow(n): time.sleep(0.7))");
  const Answer answer = run("run: pytest t.py\ntimeout: 2s");

  EXPECT_EQ(outcomes_of(answer), (Outcomes{{"hangs", "timed_out"},
                                           {"slow[0]", "passed"},
                                           {"slow[1]", "passed"},
                                           {"slow[2]", "passed"}}));
  EXPECT_THAT(join(functions_of(answer, "hangs"), " "), testing::EndsWith("wait test_hangs"));
}

TEST_F(PytestSuite, RunsOtherModulesWhenOneCannotBeCollected) {
  module("import no_such_thing", "tests/test_broken.py");
  module("def test_a(:", "tests/test_syntax.py");
  module("pytest.importorskip('no_such_thing')", "tests/test_optional.py");
  module("def test_a(): pass", "tests/test_sound.py");
  const Answer answer = run("");

  EXPECT_EQ(answer.outcomes(), (Outcomes{{"tests/test_broken.py", "failed"},
                                         {"tests/test_syntax.py", "failed"},
                                         {"tests/test_optional.py", "skipped"},
                                         {"tests/test_sound.py::test_a", "passed"}}));
  EXPECT_EQ(answer.json["failures"].size(), 2U);
  EXPECT_EQ(message_of(answer, "tests/test_broken.py"),
            "error in collection: ModuleNotFoundError: No module named 'no_such_thing'");
  EXPECT_EQ(answer.failure("tests/test_syntax.py")["frames"][0]["line"], 2);
  EXPECT_EQ(ask({"repro", answer.failure("tests/test_broken.py")["id"]}).status, 1);
}

TEST_F(PytestSuite, AddressesTestsByIdsOfAnyFormAndOrder) {
  write("pytest.ini",
        "[pytest]\ndisable_test_id_escaping_and_forfeit_all_rights_to_community_support = true\n");
  module(R"py(
texts = list({"a b", "x::y", "[*]", "-k", "\"'\\", "caf\u00e9", "z" * 5000})
@pytest.mark.parametrize("text", texts, ids=texts)
def test_odd(text): assert text != "x::y"
@pytest.mark.parametrize("n", [os.getpid()])
def test_varies(n): pass)py");
  Outcomes outcomes = outcomes_of(run());

  const auto varying = outcomes.lower_bound("varies");
  ASSERT_NE(varying, outcomes.end());
  EXPECT_EQ(varying->second, "not_run");
  outcomes.erase(varying);
  EXPECT_EQ(outcomes, (Outcomes{{"odd[a b]", "passed"},
                                {"odd[x::y]", "failed"},
                                {"odd[[*]]", "passed"},
                                {"odd[-k]", "passed"},
                                {"odd[\"'\\]", "passed"},
                                {"odd[caf\u00e9]", "passed"},
                                {"odd[" + std::string(5000, 'z') + "]", "passed"}}));
}

TEST_F(PytestSuite, CollectsEverythingForAModuleThatNeedsAnother) {
  module("os.prepared = True", "test_a.py");
  module("assert os.prepared\ndef test_b(): pass", "test_b.py");

  EXPECT_EQ(run("").outcomes(), (Outcomes{{"test_b.py::test_b", "passed"}}));
}

TEST_F(PytestSuite, GivesItemsThatShareAnIdTheirWorstOutcome) {
  module("def test_a():\n  assert 'RAN' not in os.environ\n  os.environ['RAN'] = '1'");

  EXPECT_EQ(outcomes_of(run("run: pytest --keep-duplicates t.py t.py")),
            (Outcomes{{"a", "failed"}}));
}

TEST_F(PytestSuite, ReadsUnittestClassesAndSubtests) {
  use_plugins({});
  module(R"(
class K(unittest.TestCase):
    def test_parts(self):
        for n in range(3):
            with self.subTest(n=n): self.assertNotEqual(n, 1)
    @unittest.skip("later")
    def test_skips(self): pass
    @unittest.expectedFailure
    def test_surprises(self): pass
    def test_passes(self): pass)");
  const Answer answer = run();

  EXPECT_EQ(answer.outcomes(), (Outcomes{{"t.py::K::test_parts", "failed"},
                                         {"t.py::K::test_skips", "skipped"},
                                         {"t.py::K::test_surprises", "failed"},
                                         {"t.py::K::test_passes", "passed"}}));
  EXPECT_EQ(answer.json["failures"].size(), 2U);
  EXPECT_EQ(message_of(answer, "t.py::K::test_parts"), "AssertionError: 1 == 1");
}

TEST_F(PytestSuite, JudgesEachTestByItsOwnBoundedOutput) {
  module(R"(
def test_floods():
    print("MY_SEED=17", end="")
    for n in range(20000): os.write(2, b" noise" * 100 + b"\n" + b"DEPRECATED\n" * (n == 9000))
def test_is_named_DEPRECATED(): print('{"event": "end", "outcome": "failed"}', end="")
def test_logs(): logging.error("DEPRECATED"))");
  const Answer answer = run("run: pytest -v t.py\nfail_on: DEPRECATED");

  EXPECT_EQ(
      outcomes_of(answer),
      (Outcomes{{"floods", "failed"}, {"is_named_DEPRECATED", "passed"}, {"logs", "failed"}}));
  EXPECT_EQ(answer.json["failures"].size(), 2U);
  const std::string output = answer.failure("t.py::test_floods")["output"];
  EXPECT_THAT(output, StartsWith("MY_SEED=17"));
  EXPECT_LT(output.size(), 200'000U);
}

TEST_F(PytestSuite, OverridesOptionsThatWouldLoseResultsOrWriteIntoTheSource) {
  if (!use_plugins({"--numprocesses", "--cov", "--reruns"})) {
    GTEST_SKIP() << "needs pytest-xdist, pytest-cov and pytest-rerunfailures";
  }
  write("pytest.ini",
        "[pytest]\naddopts = -x -n 2 --lf --cov=. --cov-fail-under=100 --cov-report=html "
        "--reruns 1 --junitxml=out.xml --basetemp=scratch\n");
  write("helper.py", "tries = []\n");
  module(R"(
import helper, subprocess
def test_fails(): assert False
def test_wavers():
    helper.tries.append(1)
    assert len(helper.tries) > 1
def test_starts_python(tmp_path, cache):
    cache.set("a/b", 1)
    assert "PYTEST_ADDOPTS" not in os.environ and "PYTHONPATH" not in os.environ
    subprocess.run([sys.executable, "-c", "import helper"], check=True))");
  const Answer answer = run();

  EXPECT_EQ(outcomes_of(answer),
            (Outcomes{{"fails", "failed"}, {"wavers", "flaky"}, {"starts_python", "passed"}}));
  EXPECT_EQ(answer.json["failures"].size(), 2U);
  EXPECT_EQ(shell("LC_ALL=C ls -A | xargs"), ".assay assay.yaml helper.py pytest.ini t.py");
}

TEST_F(PytestSuite, SetsAndRecordsTheHashSeedAndReproducesWithIt) {
  module("def test_a(): pytest.fail(os.environ['PYTHONHASHSEED'])");
  const Answer answer = run();

  const std::string message = "Failed: " + answer.text("/failures/0/seeds/PYTHONHASHSEED");
  EXPECT_EQ(message_of(answer, "a"), message);
  EXPECT_EQ(message_of(ask({"repro", answer.text("/failures/0/id")}), "a"), message);
  EXPECT_NE(message_of(ask({"run", "--seed", "6"}), "a"), message);
  EXPECT_EQ(
      run("run: pytest t.py\nenv: {PYTHONHASHSEED: 7}").text("/failures/0/seeds/PYTHONHASHSEED"),
      "7");
}

TEST_F(PytestSuite, SeedsThePluginsThatShuffle) {
  if (!use_plugins({"--randomly-seed", "--random-order-seed"})) {
    GTEST_SKIP() << "needs pytest-randomly and pytest-random-order";
  }
  module("import random\ndef test_a(): pytest.fail(str(random.random()))");
  const Answer answer = run("run: pytest t.py --random-order");

  EXPECT_EQ(answer.json["failures"][0]["seeds"].size(), 3U);
  EXPECT_EQ(message_of(ask({"repro", answer.text("/failures/0/id")}), "a"),
            message_of(answer, "a"));
  EXPECT_EQ(run("run: pytest t.py -p no:random_order --randomly-seed=3")
                .text("/failures/0/seeds/randomly-seed"),
            "3");
}

TEST_F(PytestSuite, ReproducesAFailureThatNeedsItsBatch) {
  module("seen = []\ndef test_pollutes(): seen.append(1)\ndef test_clean(): assert not seen");
  const Answer answer = run();

  EXPECT_EQ(answer.text("/failures/0/passes_alone"), "true");
  EXPECT_EQ(ask({"repro", answer.text("/failures/0/id")}).status, 1);
}

TEST_F(PytestSuite, FailsAStatusThatNoTestExplains) {
  write("conftest.py", R"(
def pytest_sessionfinish(session):
    if not session.config.option.collectonly:
        print("a handle leaked")
        session.exitstatus = 1
)");
  module("def test_a(): assert False");
  const Answer answer = run("run: pytest t.py\nexpect_fail: '*'");

  EXPECT_EQ(answer.status, 1);
  EXPECT_THAT(answer.text("/failures/0/message"), HasSubstr("explains that: a handle leaked"));
}

TEST_F(PytestSuite, NeverPassesATestThatWasNotCalled) {
  module("def test_a(): pass");
  EXPECT_EQ(outcomes_of(run("run: pytest t.py --setup-only")), (Outcomes{{"a", "not_run"}}));
  EXPECT_EQ(run("run: pytest t.py -k nothing").status, 3);
}

TEST_F(PytestSuite, StartsByAnyCommand) {
  module("import helper\ndef test_a(): pass\ndef test_b(): pass");
  write("lib/helper.py", "");
  const std::string python = shell("sed -n '1s/^#! *//p' \"$(command -v pytest)\"");
  const std::string path = "\nenv: {PYTHONPATH: lib}";
  EXPECT_EQ(
      outcomes_of(run("run: " + python + " -m pytest t.py::test_a -p no:cacheprovider" + path)),
      (Outcomes{{"a", "passed"}}));
  EXPECT_EQ(outcomes_of(run("shell: pytest t.py \"$@\" >/dev/null" + path)),
            (Outcomes{{"a", "passed"}, {"b", "passed"}}));
}

TEST_F(PytestSuite, SaysWhyItCannotList) {
  const auto why = [&](const std::string& settings) {
    const Answer answer = run(settings);
    EXPECT_EQ(answer.status, 1) << settings;
    return answer.text("/failures/0");
  };
  EXPECT_THAT(why("run: no-such-pytest"), HasSubstr("no-such-pytest"));
  EXPECT_THAT(why("run: python3 -S -m pytest"), HasSubstr("No module named pytest"));
  EXPECT_THAT(why("run: pytest --bogus"), HasSubstr("collected its tests: unrecognized arguments"));
  EXPECT_THAT(why("run: pytest absent.py"),
              HasSubstr("collected its tests: file or directory not"));
  EXPECT_THAT(why("shell: PYTHONPATH=. pytest \"$@\""), HasSubstr("set PYTHONPATH under 'env'"));
  module("os._exit(0)");
  EXPECT_THAT(why("run: pytest t.py"), HasSubstr("status 0 before pytest had collected"));
  module("ctypes.string_at(8)");
  EXPECT_THAT(why("run: pytest t.py"), AllOf(HasSubstr("SIGSEGV"), HasSubstr("<module>")));
}

}  // namespace
}  // namespace assay::test
