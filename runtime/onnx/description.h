// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "oprt/onnx.h"

// What a model file says, as plain data.

namespace oprt::onnx {

using Integers = std::vector<std::int64_t>;
using Names = std::vector<std::string>;
using Subgraph = std::shared_ptr<const struct GraphDescription>;

using Attribute = std::variant<std::int64_t, float, std::string, Tensor, Subgraph, Integers,
                               std::vector<float>, Names>;

struct NodeDescription {
  std::string type;  ///< The operator. Outside the standard domain, "domain.Operator".
  Names inputs;      ///< An empty name leaves one out.
  Names outputs;
  std::map<std::string, Attribute, std::less<>> attributes{};
  std::string name{};
};

struct GraphDescription {
  std::vector<OnnxValue> inputs{};  ///< Without those that have an initializer.
  std::vector<OnnxValue> outputs{};
  Parameters initializers{};
  std::vector<NodeDescription> nodes{};
};

struct ModelDescription {
  std::int64_t opset = 0;  ///< Of the standard domain. 0 if the model does not import that.
  GraphDescription graph{};
};

}  // namespace oprt::onnx
