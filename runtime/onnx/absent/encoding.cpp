// SPDX-License-Identifier: Apache-2.0
#include "onnx/encoding.h"

namespace oprt::onnx {
namespace {

[[noreturn]] void refuse() {
  throw Error("oprt was built without USE_ONNX (Debian: libonnx-dev and libprotobuf-dev)");
}

}  // namespace

std::string library_version() {
  return {};
}

ModelDescription decode_model(std::string_view /*bytes*/, const std::filesystem::path& /*folder*/) {
  refuse();
}

Tensor decode_tensor(std::string_view /*bytes*/) {
  refuse();
}

std::string encode(const ModelDescription& /*model*/) {
  refuse();
}

std::string encode(const Tensor& /*tensor*/) {
  refuse();
}

}  // namespace oprt::onnx
