// SPDX-License-Identifier: Apache-2.0
#include "tutorials/harness.h"

#include <cstdio>
#include <stdexcept>
#include <string_view>

#include "core/text.h"
#include "oprt/backend.h"
#include "oprt/error.h"
#include "testing/axis_guard.h"
#include "testing/seeds.h"

namespace oprt::tutorial {
namespace {

constexpr const char* options_help = R"(
  IMAGE       A PNG, JPEG, BMP or GIF file; without one, the tutorial draws its own
  --quick     Use a small size
  --out DIR   Where to write the picture (default: the current folder)
  -h, --help  Print this help
)";

/// Nothing if help was asked for.
std::optional<Options> parse(int argc, char** argv) {
  Options options;
  for (int i = 1; i < argc; ++i) {
    const std::string_view argument = argv[i];
    if (argument == "--help" || argument == "-h") return std::nullopt;
    if (argument == "--quick") {
      options.quick = true;
    } else if (argument == "--out") {
      if (++i == argc) throw std::runtime_error("--out needs a folder");
      options.out = argv[i];
    } else if (argument.starts_with('-') || options.image) {
      throw std::runtime_error(concat("unexpected argument '", argument, "'; see --help"));
    } else {
      options.image = Picture::load(argument);
    }
  }
  std::error_code error;
  std::filesystem::create_directories(options.out, error);
  if (error) {
    throw std::runtime_error(
        concat("cannot make the folder '", options.out.string(), "': ", error.message()));
  }
  return options;
}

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
    options = parse(argc, argv);
    if (!options) {
      std::printf("Usage: %s [--quick] [--out DIR] [IMAGE]\n\n%s\n%s", tutorial.name,
                  tutorial.summary, options_help);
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
  } catch (const std::exception& error) {
    return fail(tutorial, error.what(), 1);
  }
  return 0;
}

}  // namespace oprt::tutorial
