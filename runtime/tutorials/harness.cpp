// SPDX-License-Identifier: Apache-2.0
#include "tutorials/harness.h"

#include <cstdio>

#include "core/text.h"
#include "oprt/backend.h"
#include "oprt/error.h"
#include "testing/axis_guard.h"
#include "testing/seeds.h"

namespace oprt::tutorial {
namespace {

void run_rounds(const Tutorial& tutorial, const Options& options, const test::Seeds& seeds) {
  for (int round = 0; round < seeds.rounds; ++round) {
    Random random(seeds.announce(tutorial.name, round));
    const test::AxisGuard guard;
    tutorial.body(options, random);
    guard.verify();
    std::puts(concat("The ", to_string(current_backend()), " back end ran ", guard.ran(),
                     " operators; the debug check compared ", guard.compared(), ".")
                  .c_str());
  }
}

int fail(const Tutorial& tutorial, const char* cause, int status) {
  std::fflush(stdout);
  std::fprintf(stderr, "%s: error: %s\n", tutorial.name, cause);
  return status;
}

}  // namespace

int run(const Tutorial& tutorial, int argc, char** argv) {
  std::optional<Options> options;
  test::Seeds seeds;
  try {
    options = parse_options({argv + 1, argv + argc}, tutorial.flags, tutorial.image != nullptr);
    if (!options) {
      std::printf("Usage: %s [OPTIONS]%s\n\n%s\n\n%s", tutorial.name,
                  tutorial.image ? " [IMAGE]" : "", tutorial.summary,
                  describe_options(tutorial.flags, tutorial.image).c_str());
      return 0;
    }
    seeds = test::read_seeds();
    current_backend();  // Reads the library's own settings.
  } catch (const Error& error) {
    return fail(tutorial, error.message().c_str(), 2);
  } catch (const std::exception& error) {
    return fail(tutorial, error.what(), 2);
  }
  try {
    run_rounds(tutorial, *options, seeds);
  } catch (const BadInput& error) {
    return fail(tutorial, error.what(), 2);
  } catch (const std::exception& error) {
    return fail(tutorial, error.what(), 1);
  }
  return 0;
}

}  // namespace oprt::tutorial
