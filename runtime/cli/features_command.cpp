// SPDX-License-Identifier: Apache-2.0
#include "cli/command.h"
#include "cli/features.h"

namespace oprt::cli {
namespace {

constexpr std::string_view help = R"(Usage: oprt features [--json]

Lists the build options, and the back ends that can run here.

Options:
  --json  Print one JSON document

Example:
  OPRT_BACKEND=reference oprt features --json
)";

int run(Arguments& arguments, std::ostream& out) {
  const bool json = arguments.flag("--json");
  arguments.finish();
  const Features features = find_features();
  out << (json ? format_json(features) : format_text(features));
  return 0;
}

}  // namespace

const Command features_command{
    "features", "List the build options, and the back ends that can run here", help, run};

}  // namespace oprt::cli
