// SPDX-License-Identifier: Apache-2.0
#include "oprt/tensor.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/parallel.h"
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

void fill(TensorData& data, double value) {
  const Writer values = data.writer();
  parallel_for(data.shape.elements(), 1, [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) values.set(i, value);
  });
}

void read(const Tensor& tensor, const Engine::Work& work) {
  const TensorData& data = *TensorData::of(tensor);
  if (data.is_placeholder) {
    throw Error(concat("cannot read a placeholder ", data.shape, ": it has no values"));
  }
  global_engine().read(data.variable, work);
}

template <class T>
std::vector<T> converted(const Tensor& tensor, T (Reader::*get)(Index) const) {
  std::vector<T> values;
  read(tensor, [&] {
    const Reader reader = TensorData::of(tensor)->reader();
    values.resize(tensor.shape().elements());
    for (Index i = 0; i < std::ssize(values); ++i) values[i] = (reader.*get)(i);
  });
  return values;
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

Tensor Tensor::from_memory(const Shape& shape, DType dtype, const void* values, std::size_t count) {
  if (std::cmp_not_equal(count, shape.elements())) {
    throw Error(concat("from: shape ", shape, " needs ", shape.elements(), " values, not ", count));
  }
  const auto data = std::make_shared<TensorData>(shape, dtype);
  auto* const bytes = static_cast<std::uint8_t*>(data->storage.write_host());
  copy_bytes(bytes, values, data->storage.bytes());
  if (dtype == DType::boolean) {
    std::replace_if(bytes, bytes + count, [](std::uint8_t byte) { return byte > 1; }, 1);
  }
  return TensorData::handle(data);
}

Tensor Tensor::from_bytes(const Shape& shape, DType dtype, std::span<const std::byte> bytes) {
  if (const std::size_t needed = bytes_of(shape, dtype); bytes.size() != needed) {
    throw Error(
        concat("from_bytes: ", dtype, " ", shape, " needs ", needed, " bytes, not ", bytes.size()));
  }
  return from_memory(shape, dtype, bytes.data(), shape.elements());
}

Tensor Tensor::full(const Shape& shape, float value) {
  return full(shape, value, DType::float32);
}

Tensor Tensor::full(const Shape& shape, double value, DType dtype) {
  const auto data = std::make_shared<TensorData>(shape, dtype);
  constexpr Index cheaper_than_a_task = 256;
  if (shape.elements() <= cheaper_than_a_task) {
    fill(*data, value);
    return TensorData::handle(data);
  }
  const auto work = [data, value] {
    try {
      fill(*data, value);
    } catch (const Error& error) {
      throw Error(concat("full: ", error.message(), " [shape ", data->shape, "]"), error);
    }
  };
  global_engine().push(work, {}, {data->variable});
  return TensorData::handle(data);
}

Tensor Tensor::placeholder(const Shape& shape, DType dtype) {
  const auto data = std::make_shared<TensorData>(shape, dtype);
  data->is_placeholder = true;
  return TensorData::handle(data);
}

bool Tensor::is_placeholder() const {
  return TensorData::of(*this)->is_placeholder;
}

const Shape& Tensor::shape() const {
  return TensorData::of(*this)->shape;
}

DType Tensor::dtype() const {
  return TensorData::of(*this)->dtype;
}

void Tensor::wait() const {
  read(*this, [] {});
}

void Tensor::to_memory(DType dtype, void* values) const {
  TensorData& data = *TensorData::of(*this);
  if (dtype != data.dtype) {
    throw Error(concat("to_vector: the tensor holds ", data.dtype, ", not ", dtype));
  }
  read(*this, [&] { copy_bytes(values, data.storage.read_host(), data.storage.bytes()); });
}

std::vector<std::byte> Tensor::to_bytes() const {
  wait();
  std::vector<std::byte> bytes(data_->storage.bytes());
  to_memory(dtype(), bytes.data());
  return bytes;
}

std::vector<double> Tensor::to_doubles() const {
  return converted(*this, &Reader::operator[]);
}

std::vector<std::int64_t> Tensor::to_integers() const {
  return converted(*this, &Reader::integer);
}

double Tensor::item() const {
  if (shape().elements() != 1) {
    throw Error(concat("item: shape ", shape(), " has ", shape().elements(), " elements, not 1"));
  }
  return to_doubles().front();
}

void wait_all() {
  global_engine().wait_all();
}

}  // namespace oprt
