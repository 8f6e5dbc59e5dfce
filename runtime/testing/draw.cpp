// SPDX-License-Identifier: Apache-2.0
#include "testing/draw.h"

#include "core/tensor_data.h"

namespace oprt::test {

std::vector<Index> Draw::integers(std::size_t count, Index low, Index high) const {
  std::vector<Index> values(count);
  for (Index& value : values) value = integer(low, high);
  return values;
}

float Draw::number(float low, float high) const {
  return random_->uniform({}, low, high).to_vector().front();
}

Shape Draw::shape(Index least_rank, Index most_rank) const {
  std::vector<Index> lengths = integers(integer(least_rank, most_rank), 1, 4);
  if (!lengths.empty()) lengths[integer(0, std::ssize(lengths) - 1)] = integer(1, 70);
  return Shape(lengths);
}

Index Draw::axis(const Shape& shape) const {
  return integer(0, static_cast<Index>(shape.rank()) - 1);
}

Tensor Draw::tensor(const Shape& shape, float low, float high) const {
  const Tensor values = random_->uniform(shape, low, high);
  return dtype_ == DType::float32 ? values : tensor_of(shape, dtype_, values.to_doubles());
}

Tensor Draw::indices(const Shape& shape, Index limit) const {
  return Tensor::from(shape, integers(shape.elements(), 0, limit - 1));
}

Tensor tensor_of(const Shape& shape, DType dtype, const std::vector<double>& values) {
  const auto data = std::make_shared<TensorData>(shape, dtype);
  const Writer writer = data->writer();
  for (Index i = 0; i < shape.elements(); ++i) writer.set(i, values.at(i));
  return TensorData::handle(data);
}

}  // namespace oprt::test
