// SPDX-License-Identifier: Apache-2.0
// Written against oneDNN's C interface: a failed status then becomes an Error while the kernel is
// still on the stack, where the C++ interface's exceptions would arrive without their frames.
#include "backends/onednn/api.h"

#include <oneapi/dnnl/dnnl.h>
#include <oneapi/dnnl/dnnl_debug.h>

#include <algorithm>
#include <array>

#include "backends/handle.h"
#include "core/text.h"
#include "oprt/error.h"

static_assert(DNNL_VERSION_MAJOR == 2 && DNNL_VERSION_MINOR >= 3, "oprt needs oneDNN 2.3 to 2.7");

namespace oprt::onednn {
namespace {

using Layout = dnnl_memory_desc_t;
using Memory = Handle<dnnl_memory_t, dnnl_memory_destroy>;
using Plan = Handle<dnnl_primitive_desc_t, dnnl_primitive_desc_destroy>;
using Primitive = Handle<dnnl_primitive_t, dnnl_primitive_destroy>;
using Stream = Handle<dnnl_stream_t, dnnl_stream_destroy>;

void check(dnnl_status_t status, std::string_view action) {
  if (status != dnnl_success) {
    throw Error(concat("oneDNN could not ", action, ": ", dnnl_status2str(status)));
  }
}

/// Never destroyed, because oneDNN's cache of primitives outlives our statics.
dnnl_engine_t cpu() {
  static dnnl_engine* const engine = [] {
    dnnl_engine_t created = nullptr;
    check(dnnl_engine_create(&created, dnnl_cpu, 0), "open the CPU");
    return created;
  }();
  return engine;
}

Layout layout(const Shape& shape, dnnl_format_tag_t tag) {
  dnnl_dims_t lengths{};
  std::ranges::copy(shape, lengths);
  Layout result;
  check(
      dnnl_memory_desc_init_by_tag(&result, static_cast<int>(shape.rank()), lengths, dnnl_f32, tag),
      "describe a tensor");
  return result;
}

Layout row_major(const Shape& shape) {
  constexpr std::array tags = {dnnl_a, dnnl_ab, dnnl_abc, dnnl_abcd, dnnl_abcde};
  return layout(shape, tags.at(shape.rank() - 1));
}

Layout any_layout(const Shape& shape) {
  return layout(shape, dnnl_format_tag_any);
}

/// The third input, or the zeroed layout that means "none".
Layout bias_layout(const Operands& operands) {
  return operands.inputs.size() > 2 ? row_major(operands.inputs[2].shape) : Layout{};
}

Memory make_memory(const Layout& layout, void* values) {
  dnnl_memory_t raw = nullptr;
  check(dnnl_memory_create(&raw, &layout, cpu(), values), "allocate memory");
  return Memory(raw);
}

Memory allocate(const Layout& layout) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how oneDNN defines the constant.
  return make_memory(layout, DNNL_MEMORY_ALLOCATE);
}

// A primitive's scratch memory belongs to the thread that made it, so each call makes its own.
// oneDNN's cache keeps that cheap.
void execute(const Plan& plan, const std::vector<dnnl_exec_arg_t>& arguments) {
  dnnl_primitive_t raw_primitive = nullptr;
  check(dnnl_primitive_create(&raw_primitive, plan.get()), "create a primitive");
  const Primitive primitive(raw_primitive);
  dnnl_stream_t raw_stream = nullptr;
  check(dnnl_stream_create(&raw_stream, cpu(), dnnl_stream_default_flags), "create a stream");
  const Stream stream(raw_stream);
  check(dnnl_primitive_execute(primitive.get(), stream.get(), static_cast<int>(arguments.size()),
                               arguments.data()),
        "run a primitive");
  check(dnnl_stream_wait(stream.get()), "finish a primitive");
}

const Layout& layout_of(const Memory& memory) {
  const Layout* result = nullptr;
  check(dnnl_memory_get_memory_desc(memory.get(), &result), "give a layout");
  return *result;
}

void reorder(const Memory& from, const Memory& to) {
  dnnl_primitive_desc_t raw = nullptr;
  check(dnnl_reorder_primitive_desc_create(&raw, &layout_of(from), cpu(), &layout_of(to), cpu(),
                                           nullptr),
        "convert between two layouts");
  execute(Plan(raw), {{DNNL_ARG_FROM, from.get()}, {DNNL_ARG_TO, to.get()}});
}

/// A row-major operand as `plan` wants it: itself, or beside a copy in another layout.
struct Binding {
  Memory plain;
  Memory converted;

  Binding(const Plan& plan, int role, const Shape& shape, float* values)
      : plain(make_memory(row_major(shape), values)) {
    const Layout* wanted = dnnl_primitive_desc_query_md(plan.get(), dnnl_query_exec_arg_md, role);
    if (!wanted || wanted->ndims == 0) throw Error(concat("oneDNN has no argument number ", role));
    if (dnnl_memory_desc_equal(wanted, &layout_of(plain)) == 0) converted = allocate(*wanted);
  }

  dnnl_memory_t get() const { return converted ? converted.get() : plain.get(); }
};

bool run(const_dnnl_op_desc_t operation, const Operands& operands) {
  dnnl_primitive_desc_t raw = nullptr;
  const auto status = dnnl_primitive_desc_create(&raw, operation, nullptr, cpu(), nullptr);
  if (status == dnnl_unimplemented) return false;
  check(status, "choose an implementation");
  const Plan plan(raw);

  std::vector<Binding> inputs;
  std::vector<dnnl_exec_arg_t> arguments;
  for (const Operand& operand : operands.inputs) {
    // oneDNN has no read-only memory, but does not write to inputs.
    const Binding& input =
        inputs.emplace_back(plan, operand.role, operand.shape, const_cast<float*>(operand.values));
    if (input.converted) reorder(input.plain, input.converted);
    arguments.push_back({operand.role, input.get()});
  }
  const Binding output(plan, DNNL_ARG_DST, operands.output_shape, operands.output);
  arguments.push_back({DNNL_ARG_DST, output.get()});
  execute(plan, arguments);
  if (output.converted) reorder(output.converted, output.plain);
  return true;
}

}  // namespace

bool run_convolution(const Operands& operands, const ops::Windows& windows) {
  const Layout source = any_layout(operands.inputs[0].shape);
  const Layout weights = any_layout(operands.inputs[1].shape);
  const Layout bias = bias_layout(operands);
  const Layout output = any_layout(operands.output_shape);
  const dnnl_dims_t stride = {windows.rows.stride, windows.columns.stride};
  const dnnl_dims_t padding = {windows.rows.padding, windows.columns.padding};
  // oneDNN counts the gaps between taps, so its dense filter has dilation 0.
  const dnnl_dims_t gaps = {windows.rows.dilation - 1, windows.columns.dilation - 1};
  dnnl_convolution_desc_t operation;
  // Direct, because Winograd's rounding errors are outside the tolerance of a sum.
  check(dnnl_dilated_convolution_forward_desc_init(&operation, dnnl_forward_inference,
                                                   dnnl_convolution_direct, &source, &weights,
                                                   &bias, &output, stride, gaps, padding, padding),
        "describe a convolution");
  return run(&operation, operands);
}

bool run_pooling(const Operands& operands, dnnl_alg_kind_t algorithm, const ops::Windows& windows) {
  const Layout source = row_major(operands.inputs[0].shape);
  const Layout output = row_major(operands.output_shape);
  const dnnl_dims_t stride = {windows.rows.stride, windows.columns.stride};
  const dnnl_dims_t window = {windows.rows.window, windows.columns.window};
  const dnnl_dims_t padding = {windows.rows.padding, windows.columns.padding};
  dnnl_pooling_desc_t operation;
  check(dnnl_pooling_forward_desc_init(&operation, dnnl_forward_inference, algorithm, &source,
                                       &output, stride, window, padding, padding),
        "describe a pooling");
  return run(&operation, operands);
}

bool run_batch_normalization(const Operands& operands, float epsilon) {
  const Layout data = row_major(operands.output_shape);
  constexpr unsigned flags = dnnl_use_global_stats | dnnl_use_scale | dnnl_use_shift;
  dnnl_batch_normalization_desc_t operation;
  check(dnnl_batch_normalization_forward_desc_init(&operation, dnnl_forward_inference, &data,
                                                   epsilon, flags),
        "describe a batch normalization");
  return run(&operation, operands);
}

bool run_eltwise(const Operands& operands, dnnl_alg_kind_t algorithm) {
  const Layout data = row_major(operands.output_shape);
  dnnl_eltwise_desc_t operation;
  check(dnnl_eltwise_forward_desc_init(&operation, dnnl_forward_inference, algorithm, &data, 0, 0),
        "describe an element-wise function");
  return run(&operation, operands);
}

bool run_binary(const Operands& operands, dnnl_alg_kind_t algorithm) {
  const Layout first = row_major(operands.inputs[0].shape);
  const Layout second = row_major(operands.inputs[1].shape);
  const Layout output = row_major(operands.output_shape);
  dnnl_binary_desc_t operation;
  check(dnnl_binary_desc_init(&operation, algorithm, &first, &second, &output),
        "describe a binary operation");
  return run(&operation, operands);
}

bool run_inner_product(const Operands& operands) {
  // Row-major throughout: converting the weights would cost more than one product with them.
  const Layout source = row_major(operands.inputs[0].shape);
  const Layout weights = row_major(operands.inputs[1].shape);
  const Layout bias = bias_layout(operands);
  const Layout output = row_major(operands.output_shape);
  dnnl_inner_product_desc_t operation;
  check(dnnl_inner_product_forward_desc_init(&operation, dnnl_forward_inference, &source, &weights,
                                             &bias, &output),
        "describe an inner product");
  return run(&operation, operands);
}

bool run_softmax(const Operands& operands, int axis) {
  const Layout data = row_major(operands.output_shape);
  dnnl_softmax_desc_t operation;
  check(dnnl_softmax_forward_desc_init(&operation, dnnl_forward_inference, &data, axis),
        "describe a softmax");
  return run(&operation, operands);
}

std::string version() {
  const dnnl_version_t* loaded = dnnl_version();
  return concat(loaded->major, ".", loaded->minor, ".", loaded->patch);
}

}  // namespace oprt::onednn
