// SPDX-License-Identifier: Apache-2.0
#include <algorithm>
#include <array>

#include "cli/command.h"
#include "core/text.h"
#include "onnx/encoding.h"
#include "onnx/stored_case.h"
#include "oprt/backend.h"

namespace oprt::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view help = R"(Usage: oprt check DIR... [OPTIONS]

Runs ONNX models on stored inputs, and compares with the stored outputs. A case is a folder with
model.onnx and test_data_set_N/{input,output}_K.pb. Each DIR is a case, or has cases below it.

Options:
  --backend NAME  reference, onednn or cuda (default: as 'oprt features' says)
  --rtol X        A value may differ by X times the stored one (default 1e-3)
  --atol X        and by X more (default 1e-7)
  --json          Print only {"passed": N, "failed": N, "unsupported": N, "backend": NAME}

Exits with 0 if a case passed and none failed, 2 if the check could not start, and otherwise 1.

Example:
  oprt check /usr/share/libonnx-testdata/data/node --backend reference
)";

std::vector<fs::path> cases_in(const std::vector<std::string>& folders) {
  if (folders.empty()) throw UsageError("a folder is required");
  std::vector<fs::path> cases;
  for (const std::string& folder : folders) {
    if (fs::is_regular_file(folder))
      throw UsageError(concat("'", folder, "' is a file; name the folder that has model.onnx"));
    const std::vector<fs::path> found = onnx::find_cases(folder);
    if (found.empty())
      throw UsageError(concat("there is no model.onnx in or below '", folder, "'"));
    cases.insert(cases.end(), found.begin(), found.end());
  }
  return cases;
}

int run(Arguments& arguments, std::ostream& out) {
  const bool json = arguments.flag("--json");
  const auto named = arguments.backend();
  const Backend backend = named ? *named : current_backend();
  onnx::Tolerance tolerance;
  tolerance.relative = arguments.number("--rtol", tolerance.relative);
  tolerance.absolute = arguments.number("--atol", tolerance.absolute);
  const std::vector<fs::path> cases = cases_in(arguments.operands());
  if (onnx::library_version().empty()) throw Error("check needs a build with USE_ONNX");

  const BackendScope scope(backend);
  std::array<int, 3> counts{};
  for (const fs::path& folder : cases) {
    const auto [verdict, reason] = onnx::check_case(folder, tolerance);
    ++counts[static_cast<std::size_t>(verdict)];
    if (json || verdict == onnx::Verdict::passed) continue;
    out << (verdict == onnx::Verdict::failed ? "     FAILED " : "unsupported ") << reason << "\n"
        << std::flush;
  }

  const auto [passed, failed, unsupported] = counts;
  if (json) {
    out << concat(R"({"passed": )", passed, R"(, "failed": )", failed, R"(, "unsupported": )",
                  unsupported, R"(, "backend": ")", to_string(backend), "\"}\n");
  } else {
    out << concat(passed, " passed, ", failed, " failed, ", unsupported, " unsupported, on the ",
                  to_string(backend), " back end\n");
  }
  return passed > 0 && failed == 0 ? 0 : 1;
}

}  // namespace

const Command check_command{"check", "Run ONNX models against their stored outputs", help, run};

}  // namespace oprt::cli
