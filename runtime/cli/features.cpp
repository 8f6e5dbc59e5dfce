// SPDX-License-Identifier: Apache-2.0
#include "cli/features.h"

#include <algorithm>

#include "core/settings.h"
#include "core/text.h"
#include "dispatch/backends.h"
#include "dispatch/dispatch.h"
#include "onnx/encoding.h"
#include "oprt/profiler.h"
#include "options/options.h"

namespace oprt::cli {
namespace {

Feature feature(const char* option, Backend backend, std::string_view library) {
  if (const KernelSet* set = find_kernels(backend)) {
    const auto found = std::ranges::find(set->libraries, library, &Library::name);
    if (found != set->libraries.end()) return {option, true, found->version};
  }
  return {option, false, ""};
}

std::string row(std::string name, const std::string& value) {
  name.resize(std::max<std::size_t>(name.size(), 20), ' ');
  return concat("  ", name, value, "\n");
}

std::string state(const Feature& option) {
  if (!option.enabled) return "off";
  if (!option.value.empty()) return option.value;
  return option.version.empty() ? "on" : concat("on, version ", option.version);
}

/// A JSON string, or null for an empty one.
std::string json_text(std::string_view text) {
  if (text.empty()) return "null";
  std::string quoted = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    quoted += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
  }
  return quoted + '"';
}

}  // namespace

Features find_features() {
  Features features;
  features.options = {feature("USE_ONEDNN", Backend::onednn, "onednn"),
                      feature("USE_CUDA", Backend::cuda, "cuda"),
                      feature("USE_CUDNN", Backend::cuda, "cudnn"),
                      {"USE_OPENMP", !openmp_version().empty(), openmp_version()},
                      feature("USE_BLAS", Backend::reference, "openblas"),
                      {"USE_ONNX", !onnx::library_version().empty(), onnx::library_version()},
                      {"USE_PROFILER", has_profiler(), ""},
                      {"USE_SIGNAL_HANDLER", has_signal_handler(), ""},
                      {"USE_SANITIZER", !sanitizers().empty(), "", std::string(sanitizers())}};
  for (std::size_t i = 0; i < backend_names.size(); ++i) {
    const auto backend = static_cast<Backend>(i);
    features.backends.push_back({to_string(backend), why_unavailable(backend)});
  }
  features.default_backend = to_string(current_backend());
  features.onednn_debug = current_dispatch().debug_check;
  return features;
}

std::string format_text(const Features& features) {
  std::string text = "Build options\n";
  for (const Feature& option : features.options) {
    text += row(option.name, state(option));
  }
  text += "Back ends\n";
  for (const BackendStatus& backend : features.backends) {
    std::string status = "available";
    if (backend.name == features.default_backend) status += ", the default";
    if (!backend.unavailable.empty()) status = concat("unavailable: ", backend.unavailable);
    text += row(backend.name, status);
  }
  return concat(text, "Debug check           ", features.onednn_debug ? "on" : "off", "\n");
}

std::string format_json(const Features& features) {
  std::string options;
  for (const Feature& option : features.options) {
    options +=
        concat(options.empty() ? "" : ", ", json_text(option.name), R"(: {"enabled": )",
               option.enabled, R"(, "version": )", json_text(option.version),
               option.value.empty() ? "" : concat(R"(, "value": )", json_text(option.value)), "}");
  }
  std::string backends;
  for (const BackendStatus& backend : features.backends) {
    backends +=
        concat(backends.empty() ? "" : ", ", json_text(backend.name), R"(: {"available": )",
               backend.unavailable.empty(), R"(, "reason": )", json_text(backend.unavailable), "}");
  }
  return concat(R"({"options": {)", options, R"(}, "backends": {)", backends,
                R"(}, "default_backend": )", json_text(features.default_backend),
                R"(, "onednn_debug": )", features.onednn_debug, "}\n");
}

}  // namespace oprt::cli
