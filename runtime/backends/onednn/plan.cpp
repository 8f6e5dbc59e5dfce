// SPDX-License-Identifier: Apache-2.0
#include "backends/onednn/plan.h"

#include <algorithm>
#include <utility>

#include "core/openmp_threads.h"

namespace oprt::onednn {
namespace {

/// Only these kinds are sure to divide their work when they run, rather than when they are made.
bool is_slight(const Choice& choice) {
  constexpr std::size_t most_bytes = 64 << 10;
  dnnl_primitive_kind_t kind{};
  check(dnnl_primitive_desc_query(choice.get(), dnnl_query_primitive_kind, 0, &kind),
        "name a primitive");
  const RawDesc source = dnnl_primitive_desc_query_md(choice.get(), dnnl_query_src_md, 0);
  return (kind == dnnl_binary || kind == dnnl_eltwise) &&
         dnnl_memory_desc_get_size(source) <= most_bytes;
}

class OneThread {
 public:
  explicit OneThread(bool wanted) : before_(wanted ? exchange_openmp_threads(1) : 1) {}
  OneThread(const OneThread&) = delete;
  OneThread& operator=(const OneThread&) = delete;
  ~OneThread() {
    if (before_ > 1) exchange_openmp_threads(before_);
  }

 private:
  int before_;
};

}  // namespace

Argument scales_of(int role, std::span<const float> scales) {
  if (scales_are_built_in() || scales.empty()) return {};
  return {scales_role(role), scales.data(), std::ssize(scales)};
}

Argument factor_of(const float& factor) {
  return factor == 1 ? Argument{} : scales_of(DNNL_ARG_FROM, {&factor, 1});
}

Plan::Plan(Choice choice) : choice_(std::move(choice)), is_slight_(is_slight(choice_)) {
  dnnl_primitive_t primitive = nullptr;
  check(dnnl_primitive_create(&primitive, choice_.get()), "create a primitive");
  primitive_.reset(primitive);
  dnnl_stream_t stream = nullptr;
  check(dnnl_stream_create(&stream, cpu(), dnnl_stream_default_flags), "create a stream");
  stream_.reset(stream);
}

bool Plan::is_reference() const {
  const char* name = nullptr;
  check(dnnl_primitive_desc_query(choice_.get(), dnnl_query_impl_info_str, 0,
                                  static_cast<void*>(&name)),
        "name an implementation");
  return std::string_view(name).find("ref") != std::string_view::npos;
}

RawDesc Plan::desc(int role) const {
  return dnnl_primitive_desc_query_md(choice_.get(), dnnl_query_exec_arg_md, role);
}

Plan::Slot& Plan::slot(int role) {
  const auto found = std::ranges::find(slots_, role, &Slot::role);
  return found != slots_.end() ? *found : slots_.emplace_back(Slot{role});
}

FormatPtr Plan::format(int role, DType dtype) {
  const std::scoped_lock lock(mutex_);
  FormatPtr& format = slot(role).format;
  if (!format) format = Format::of(copy_of(desc(role)), dtype);
  return format;
}

Argument Plan::read(int role, TensorData& tensor) {
  return {role, read_as(tensor, format(role, tensor.dtype))};
}

Argument Plan::write(int role, TensorData& tensor) {
  return {role, write_as(tensor, format(role, tensor.dtype))};
}

Block Plan::room_for(int role) const {
  const std::size_t bytes = dnnl_memory_desc_get_size(desc(role));
  return bytes == 0 ? Block() : Block(bytes);
}

void Plan::bind(const Argument& argument) {
  if (!argument.values) return;
  // oneDNN has no read-only memory, but does not write to inputs.
  void* values = const_cast<void*>(argument.values);
  auto& memory = slot(argument.role).memory;
  if (memory) {
    check(dnnl_memory_set_data_handle(memory.get(), values), "take an array");
  } else {
    const Desc vector = argument.floats > 0 ? row_major({argument.floats}) : nullptr;
    dnnl_memory_t raw = nullptr;
    check(dnnl_memory_create(&raw, vector ? vector.get() : desc(argument.role), cpu(), values),
          "take an array");
    memory.reset(raw);
  }
  bound_.push_back({argument.role, memory.get()});
}

void Plan::run(std::span<const Argument> arguments) {
  const std::scoped_lock lock(mutex_);
  const OneThread alone(is_slight_);
  const Block scratchpad = room_for(DNNL_ARG_SCRATCHPAD);
  bound_.clear();
  for (const Argument& argument : arguments) bind(argument);
  bind({DNNL_ARG_SCRATCHPAD, scratchpad.get()});
  check(dnnl_primitive_execute(primitive_.get(), stream_.get(), static_cast<int>(bound_.size()),
                               bound_.data()),
        "run a primitive");
  check(dnnl_stream_wait(stream_.get()), "finish a primitive");
}

}  // namespace oprt::onednn
