// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>
#include <memory>

#include "backends/onednn/api.h"
#include "core/tensor_data.h"

namespace oprt::onednn {

class Format;
using FormatPtr = std::shared_ptr<const Format>;

/// One of oneDNN's orders of elements, in which a tensor may be kept. Equal formats are one object.
class Format final : public Layout {
 public:
  /// For a tensor of `dtype` with as many elements as `desc`. If `desc` has another type, packing
  /// converts the values.
  static FormatPtr of(const Desc& desc, DType dtype);

  const Desc& desc() const { return desc_; }
  const Shape& shape() const { return shape_; }  ///< It may split or merge the tensor's axes.
  bool is_row_major() const { return !row_major_; }
  bool is_channels_last() const { return is_channels_last_; }
  std::uint64_t serial() const { return serial_; }  ///< No other format ever has it. Not 0.

  std::size_t bytes() const override { return bytes_; }
  bool equals(const Layout& other) const override { return this == &other; }
  void pack(const void* row_major, void* packed) const override;
  void unpack(const void* packed, void* row_major) const override;
  bool repack(const Layout& from, const void* source, void* packed) const override;

 private:
  Format(const Desc& desc, DType dtype, FormatPtr row_major);

  Desc desc_;
  Shape shape_;
  DType dtype_;
  FormatPtr row_major_;
  bool is_channels_last_;
  std::size_t bytes_;
  std::uint64_t serial_;
};

/// Copies values, times `factor`, between formats of one shape. Integers are rounded and saturate.
void reorder(const Format& from, const void* source, const Format& to, void* destination,
             float factor = 1);

const void* read_as(TensorData& tensor, const FormatPtr& format);
void* write_as(TensorData& tensor, const FormatPtr& format);

/// The format that `tensor` was written in, for a kernel that works in any. Null if that was
/// row-major, or is not of the tensor's own shape.
FormatPtr written_format(TensorData& tensor);

/// That of `format`, or if it is null, row-major.
Desc desc_or_row_major(const FormatPtr& format, const Shape& shape, DType dtype = DType::float32);

}  // namespace oprt::onednn
