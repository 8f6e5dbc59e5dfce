// SPDX-License-Identifier: Apache-2.0
#include <cstring>

#include "core/tensor_data.h"
#include "core/text.h"
#include "engine/engine.h"
#include "oprt/error.h"

namespace oprt {

void require_writable(std::string_view writer, const TensorData& target) {
  if (target.is_placeholder) throw Error(concat(writer, ": cannot write to a placeholder"));
  if (target.marks.holds == 0) return;
  const char* const holder = target.marks.held_by;
  throw Error(concat(writer, ": cannot write in place to an array ", target.shape,
                     " that is being recorded: ",
                     holder ? concat(holder, " needs it for its gradient") : "a tape watches it",
                     "; rebind the handle with = instead, or write after Tape::gradients"));
}

void write_in_place(std::string_view writer, const Tensor& target, const Tensor& source) {
  if (!target.defined() || !source.defined()) {
    throw Error(concat(writer, ": both tensors must be defined"));
  }
  const TensorDataPtr& to = TensorData::of(target);
  const TensorDataPtr& from = TensorData::of(source);
  if (from->shape != to->shape || from->dtype != to->dtype) {
    throw Error(concat(writer, ": cannot put ", from->dtype, " ", from->shape, " into ", to->dtype,
                       " ", to->shape));
  }
  if (from == to) return;
  require_writable(writer, *to);
  if (from->is_placeholder) throw Error(concat(writer, ": a placeholder has no values to write"));
  if (const char* const maker = from->marks.result_of) {
    throw Error(concat(writer, ": cannot write in place the result ", from->shape, " of ", maker,
                       ", which is being recorded: its gradient would be lost; rebind the handle "
                       "with = instead, or write its stop_gradient"));
  }
  const auto copy = [from, to] {
    const void* values = from->storage.read_host();
    std::memcpy(to->storage.write_host(), values, to->storage.bytes());
  };
  global_engine().push(copy, {from->variable}, {to->variable});
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes the values behind the handle.
void Tensor::assign(const Tensor& source) {
  write_in_place("assign", *this, source);
}

}  // namespace oprt
