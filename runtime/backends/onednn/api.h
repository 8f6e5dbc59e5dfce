// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <oneapi/dnnl/dnnl.h>

#include <memory>
#include <string_view>
#include <type_traits>

#include "core/portable.h"
#include "oprt/dtype.h"
#include "oprt/shape.h"

// The ground floor. It stands on oneDNN's C interface, which allocates less and compiles faster
// than the C++ one, and lets a failure become an Error while the kernel is still on the stack.

namespace oprt::onednn {

/// Throws Error unless `status` is success. `action` follows "oneDNN could not".
void check(dnnl_status_t status, std::string_view action);

dnnl_engine_t cpu();

/// Whether products of bytes are summed in 32 bits. Without VNNI, pairs of them saturate at 16.
bool has_vnni();

/// The largest magnitude of an int8 weight whose products never saturate.
inline int int8_weight_limit() {
  return has_vnni() ? 127 : 63;
}

/// For float32, int8 and uint8.
dnnl_data_type_t data_type(DType dtype);

using RawDesc = decltype(dnnl_primitive_desc_query_md(nullptr, dnnl_query_src_md, 0));

/// A memory descriptor: lengths, type, and order of the elements. Null stands for no array.
using Desc = std::shared_ptr<std::remove_pointer_t<RawDesc>>;

/// The most axes that row_major() takes. channels_last() takes one fewer.
inline constexpr std::size_t max_rank = 6;

Desc row_major(const Shape& shape, DType dtype = DType::float32);
Desc channels_last(const Shape& shape, DType dtype = DType::float32);
Desc any_order(const Shape& shape, DType dtype = DType::float32);  ///< For oneDNN to choose.

bool same(const Desc& a, const Desc& b);

}  // namespace oprt::onednn
