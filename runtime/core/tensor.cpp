// SPDX-License-Identifier: Apache-2.0
#include "oprt/tensor.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/tensor_data.h"
#include "core/text.h"
#include "engine/engine.h"
#include "oprt/error.h"

namespace oprt {
namespace {

std::size_t bytes_of(const Shape& shape, DType dtype) {
  std::int64_t bytes = 0;
  if (__builtin_mul_overflow(shape.elements(), size_of(dtype), &bytes)) {
    throw Error(concat("the size in bytes of ", dtype, " ", shape, " overflows 64 bits"));
  }
  return static_cast<std::size_t>(bytes);
}

// An empty vector's data() may be null, which memcpy does not accept.
void copy_bytes(void* to, const void* from, std::size_t bytes) {
  if (bytes > 0) std::memcpy(to, from, bytes);
}

}  // namespace

TensorData::TensorData(const Shape& lengths, DType type)
    : shape(lengths), dtype(type), storage(bytes_of(lengths, type)) {}

Tensor TensorData::handle(std::shared_ptr<TensorData> data) {
  Tensor tensor;
  tensor.data_ = std::move(data);
  return tensor;
}

const std::shared_ptr<TensorData>& TensorData::of(const Tensor& tensor) {
  if (!tensor.data_) throw Error("the tensor is not defined");
  return tensor.data_;
}

std::span<const float> TensorData::read_floats() {
  return {static_cast<const float*>(storage.read_host()), storage.bytes() / sizeof(float)};
}

std::span<float> TensorData::write_floats() {
  return {static_cast<float*>(storage.write_host()), storage.bytes() / sizeof(float)};
}

Tensor Tensor::from_memory(const Shape& shape, DType dtype, const void* values, std::size_t count) {
  if (std::cmp_not_equal(count, shape.elements())) {
    throw Error(concat("from: shape ", shape, " needs ", shape.elements(), " values, not ", count));
  }
  const auto data = std::make_shared<TensorData>(shape, dtype);
  copy_bytes(data->storage.write_host(), values, data->storage.bytes());
  return TensorData::handle(data);
}

Tensor Tensor::full(const Shape& shape, float value) {
  const auto data = std::make_shared<TensorData>(shape, DType::float32);
  const auto fill = [data, value] {
    try {
      std::ranges::fill(data->write_floats(), value);
    } catch (const Error& error) {
      throw Error(concat("full: ", error.message(), " [shape ", data->shape, "]"), error);
    }
  };
  global_engine().push(fill, {}, {data->variable});
  return TensorData::handle(data);
}

const Shape& Tensor::shape() const {
  return TensorData::of(*this)->shape;
}

DType Tensor::dtype() const {
  return TensorData::of(*this)->dtype;
}

void Tensor::wait() const {
  global_engine().read(TensorData::of(*this)->variable, [] {});
}

void Tensor::to_memory(DType dtype, void* values) const {
  TensorData& data = *TensorData::of(*this);
  if (dtype != data.dtype) {
    throw Error(concat("to_vector: the tensor holds ", data.dtype, ", not ", dtype));
  }
  global_engine().read(data.variable,
                       [&] { copy_bytes(values, data.storage.read_host(), data.storage.bytes()); });
}

void Tensor::assign(const Tensor& source) {
  if (!defined() || !source.defined()) throw Error("assign: both tensors must be defined");
  if (source.shape() != shape() || source.dtype() != dtype()) {
    throw Error(concat("assign: cannot put ", source.dtype(), " ", source.shape(), " into ",
                       dtype(), " ", shape()));
  }
  if (source.data_ == data_) return;
  const auto copy = [from = source.data_, to = data_] {
    const void* values = from->storage.read_host();
    copy_bytes(to->storage.write_host(), values, to->storage.bytes());
  };
  global_engine().push(copy, {source.data_->variable}, {data_->variable});
}

void wait_all() {
  global_engine().wait_all();
}

}  // namespace oprt
