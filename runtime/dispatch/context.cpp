// SPDX-License-Identifier: Apache-2.0
#include "dispatch/context.h"

#include "core/text.h"
#include "oprt/error.h"

namespace oprt {
namespace {

void list_input(std::string& context, const TensorData* input) {
  context += context.empty() ? "inputs " : ", ";
  if (input && input->dtype != DType::float32) context += concat(input->dtype, " ");
  context += input ? to_text(input->shape) : "none";
}

[[noreturn]] void rethrow_with(std::string_view name, std::string_view context) {
  const auto message = [&](std::string_view cause) {
    return concat(name, ": ", cause, context.empty() ? "" : concat(" [", context, "]"));
  };
  try {
    throw;
  } catch (const Error& error) {
    throw Error(message(error.message()), error);
  } catch (const std::exception& error) {
    throw Error(message(error.what()));
  } catch (...) {
    throw Error(message("an exception of unknown type"));
  }
}

}  // namespace

void rethrow_in_context(const Operator& op, const Call& call) {
  std::string context;
  for (const auto& input : call.inputs) list_input(context, input.get());
  if (const std::string attributes = op.attributes(); !attributes.empty()) {
    context += concat(context.empty() ? "" : "; ", attributes);
  }
  if (call.caller.empty() || call.caller == op.name()) rethrow_with(op.name(), context);
  rethrow_with(call.caller, concat("in ", op.name(), context.empty() ? "" : ", ", context));
}

void rethrow_in_context(std::string_view name, const Tensors& inputs) {
  std::string context;
  for (const Tensor& input : inputs) {
    list_input(context, input.defined() ? TensorData::of(input).get() : nullptr);
  }
  rethrow_with(name, context);
}

}  // namespace oprt
