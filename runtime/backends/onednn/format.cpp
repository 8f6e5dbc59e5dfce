// SPDX-License-Identifier: Apache-2.0
#include "backends/onednn/format.h"

#include <atomic>
#include <mutex>
#include <utility>
#include <vector>

#include "backends/onednn/cache.h"
#include "core/text.h"
#include "oprt/error.h"

namespace oprt::onednn {
namespace {

std::atomic<std::uint64_t> last_serial{0};

struct LiveFormats {
  std::mutex mutex;
  std::vector<std::weak_ptr<const Format>> list;
};

/// Never destroyed, because the engine may still be working.
LiveFormats& live_formats() {
  static auto* const formats = new LiveFormats;
  return *formats;
}

}  // namespace

Format::Format(const Desc& desc, DType dtype, FormatPtr row_major)
    : desc_(desc),
      shape_(shape_of(desc)),
      dtype_(dtype),
      row_major_(std::move(row_major)),
      is_channels_last_(shape_.rank() < max_rank && same(desc, channels_last(shape_, dtype))),
      bytes_(dnnl_memory_desc_get_size(desc.get())),
      serial_(++last_serial) {}

FormatPtr Format::of(const Desc& desc, DType dtype) {
  const Desc plain = row_major(shape_of(desc), dtype);
  FormatPtr unpacked = same(desc, plain) ? nullptr : of(plain, dtype);
  LiveFormats& live = live_formats();
  const std::scoped_lock lock(live.mutex);
  std::erase_if(live.list, [](const auto& format) { return format.expired(); });
  for (const auto& entry : live.list) {
    FormatPtr format = entry.lock();
    if (format && format->dtype_ == dtype && same(format->desc_, desc)) return format;
  }
  FormatPtr format(new Format(desc, dtype, std::move(unpacked)));
  live.list.push_back(format);
  return format;
}

void Format::pack(const void* row_major, void* packed) const {
  reorder(row_major_ ? *row_major_ : *this, row_major, *this, packed);
}

void Format::unpack(const void* packed, void* row_major) const {
  reorder(*this, packed, row_major_ ? *row_major_ : *this, row_major);
}

bool Format::repack(const Layout& from, const void* source, void* packed) const {
  const auto* format = dynamic_cast<const Format*>(&from);
  if (!format || format->shape_ != shape_) return false;
  reorder(*format, source, *this, packed);
  return true;
}

void reorder(const Format& from, const void* source, const Format& to, void* destination,
             float factor) {
  const PlanPtr plan = cached(Key("reorder", from.serial(), to.serial(), factor),
                              [&] { return choose_reorder(from.desc(), to.desc(), factor); });
  if (!plan) throw Error(concat("oneDNN cannot convert between two layouts of ", from.shape()));
  plan->run({{DNNL_ARG_FROM, source}, {DNNL_ARG_TO, destination}, factor_of(factor)});
}

const void* read_as(TensorData& tensor, const FormatPtr& format) {
  return format->is_row_major() ? tensor.storage.read_host() : tensor.storage.read_packed(format);
}

void* write_as(TensorData& tensor, const FormatPtr& format) {
  return format->is_row_major() ? tensor.storage.write_host() : tensor.storage.write_packed(format);
}

FormatPtr written_format(TensorData& tensor) {
  FormatPtr format = std::dynamic_pointer_cast<const Format>(tensor.storage.written_layout());
  return format && format->shape() == tensor.shape ? format : nullptr;
}

Desc desc_or_row_major(const FormatPtr& format, const Shape& shape, DType dtype) {
  return format ? format->desc() : row_major(shape, dtype);
}

}  // namespace oprt::onednn
