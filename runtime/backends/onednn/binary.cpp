// SPDX-License-Identifier: Apache-2.0
#include "ops/binary.h"

#include <utility>

#include "backends/onednn/broadcast.h"
#include "backends/onednn/cache.h"
#include "backends/onednn/guards.h"
#include "backends/onednn/kernels.h"

namespace oprt::onednn {
namespace {

using Kind = ops::Binary::Kind;

dnnl_alg_kind_t algorithm_of(Kind kind) {
  // clang-format off
  switch (kind) {
    case Kind::add: return dnnl_binary_add;
    case Kind::subtract: return dnnl_binary_sub;
    case Kind::multiply: return dnnl_binary_mul;
    case Kind::divide: return dnnl_binary_div;
    case Kind::maximum: return dnnl_binary_max;
    case Kind::minimum: return dnnl_binary_min;
    default: return dnnl_alg_kind_undef;
  }
  // clang-format on
}

}  // namespace

bool binary(const ops::Binary& op, const Call& call) {
  const Kind kind = op.kind();
  const dnnl_alg_kind_t algorithm = algorithm_of(kind);
  if (algorithm == dnnl_alg_kind_undef || !takes_floats(call)) return false;
  const Shape& shape = call.output_shape();
  if (shape.elements() < 8) return false;  // The call alone would take longer than our loop.
  const auto is_whole = [&](const TensorData* x) {
    return x->shape.elements() == shape.elements();
  };
  TensorData* a = call.inputs[0].get();
  TensorData* b = call.inputs[1].get();
  // Only the second operand is broadcast quickly.
  if (!is_whole(a) && kind != Kind::subtract && kind != Kind::divide) std::swap(a, b);
  if (!is_whole(a)) return false;
  if ((kind == Kind::maximum || kind == Kind::minimum) && !(is_within(*a) && is_within(*b))) {
    return false;
  }
  FormatPtr format = a->shape == shape ? written_format(*a) : nullptr;
  if (!format && b->shape == shape) format = written_format(*b);
  const PlanPtr plan = cached(Key("binary", kind, shape, b->shape, format), [&] {
    const std::optional<BroadcastDescs> d = broadcast_descs(shape, format, b->shape);
    return d ? choose_binary(algorithm, d->whole, d->part, d->whole) : nullptr;
  });
  if (!plan || plan->is_reference()) return false;
  plan->run({plan->read(DNNL_ARG_SRC_0, *a), plan->read(DNNL_ARG_SRC_1, *b),
             plan->write(DNNL_ARG_DST, *call.outputs[0])});
  return true;
}

}  // namespace oprt::onednn
