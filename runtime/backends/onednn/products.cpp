// SPDX-License-Identifier: Apache-2.0
#include <utility>

#include "backends/onednn/cache.h"
#include "backends/onednn/guards.h"
#include "backends/onednn/kernels.h"
#include "ops/fully_connected.h"

namespace oprt::onednn {
namespace {

/// A factor as it lies in memory, with axes of length 1 in front to make up `rank`.
Desc describe_factor(const ops::Factor& factor, std::size_t rank) {
  std::vector<Index> lengths(rank - factor.shape.rank(), 1);
  lengths.insert(lengths.end(), factor.shape.begin(), factor.shape.end());
  const bool is_vector = lengths[rank - 1] == 1 || lengths[rank - 2] == 1;
  if (factor.transpose && is_vector) std::swap(lengths[rank - 1], lengths[rank - 2]);
  std::vector<Index> strides(rank, 1);
  for (std::size_t axis = rank - 1; axis > 0; --axis) {
    strides[axis - 1] = strides[axis] * lengths[axis];
  }
  if (factor.transpose && !is_vector) {
    std::swap(lengths[rank - 1], lengths[rank - 2]);
    std::swap(strides[rank - 1], strides[rank - 2]);
  }
  return describe_strided(Shape(lengths), strides);
}

}  // namespace

bool matmul(const ops::Matmul& op, const Call& call) {
  if (!takes_floats(call)) return false;
  const ops::Factor& a = op.a();
  const ops::Factor& b = op.b();
  const PlanPtr plan = cached(Key("matmul", a.shape, a.transpose, b.shape, b.transpose), [&] {
    const Shape product = op.product_shape();
    const std::size_t rank = product.rank();
    return choose_matmul({describe_factor(a, rank), describe_factor(b, rank), nullptr,
                          describe_factor({product}, rank)});
  });
  if (!plan) return false;
  plan->run({{DNNL_ARG_SRC, call.input(0).data()},
             {DNNL_ARG_WEIGHTS, call.input(1).data()},
             {DNNL_ARG_DST, call.output().data()}});
  return true;
}

bool fully_connected(const ops::FullyConnected& /*op*/, const Call& call) {
  if (!takes_floats(call)) return false;
  const PlanPtr plan = cached(Key("fully_connected", call), [&] {
    const ops::MatmulGeometry g = ops::FullyConnected::geometry(call);
    return choose_inner_product({row_major({g.rows, g.terms}), any_order({g.columns, g.terms}),
                                 call.inputs.size() > 2 ? row_major({g.columns}) : nullptr,
                                 row_major({g.rows, g.columns})});
  });
  if (!plan) return false;
  plan->run({{DNNL_ARG_SRC, call.input(0).data()},
             plan->read(DNNL_ARG_WEIGHTS, *call.inputs[1]),
             {DNNL_ARG_BIAS, call.reader(2).data},
             {DNNL_ARG_DST, call.output().data()}});
  return true;
}

}  // namespace oprt::onednn
