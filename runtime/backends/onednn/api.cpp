// SPDX-License-Identifier: Apache-2.0
#include "backends/onednn/api.h"

#include <oneapi/dnnl/dnnl_debug.h>

#include <array>

#include "backends/onednn/versions.h"
#include "core/text.h"
#include "oprt/error.h"

namespace oprt::onednn {

void check(dnnl_status_t status, std::string_view action) {
  if (status != dnnl_success) {
    throw Error(concat("oneDNN could not ", action, ": ", dnnl_status2str(status)));
  }
}

dnnl_engine_t cpu() {
  // Never destroyed, because oneDNN's cache of primitives outlives our statics.
  static dnnl_engine* const engine = [] {
    dnnl_engine_t created = nullptr;
    check(dnnl_engine_create(&created, dnnl_cpu, 0), "open the CPU");
    return created;
  }();
  return engine;
}

bool has_vnni() {
  // The bits of an instruction set include those of every set that it extends.
  const auto has = [](unsigned set) { return (dnnl_get_effective_cpu_isa() & set) == set; };
  return has(dnnl_cpu_isa_avx512_core_vnni) || has(dnnl_cpu_isa_avx2_vnni);
}

dnnl_data_type_t data_type(DType dtype) {
  if (dtype == DType::float32) return dnnl_f32;
  if (dtype == DType::int8) return dnnl_s8;
  if (dtype == DType::uint8) return dnnl_u8;
  throw Error(concat("a oneDNN kernel took ", dtype));
}

Desc row_major(const Shape& shape, DType dtype) {
  constexpr std::array tags = {dnnl_a, dnnl_ab, dnnl_abc, dnnl_abcd, dnnl_abcde, dnnl_abcdef};
  return describe(shape, dtype, tags.at(shape.rank() - 1));
}

Desc channels_last(const Shape& shape, DType dtype) {
  constexpr std::array tags = {dnnl_a, dnnl_ab, dnnl_acb, dnnl_acdb, dnnl_acdeb};
  return describe(shape, dtype, tags.at(shape.rank() - 1));
}

Desc any_order(const Shape& shape, DType dtype) {
  return describe(shape, dtype, dnnl_format_tag_any);
}

bool same(const Desc& a, const Desc& b) {
  return dnnl_memory_desc_equal(a.get(), b.get()) != 0;
}

}  // namespace oprt::onednn
