// SPDX-License-Identifier: Apache-2.0
#include "testing/coordinates.h"

#include <numeric>
#include <stdexcept>
#include <utility>

namespace oprt::test {

std::vector<Point> points_of(const Shape& shape) {
  std::vector<Point> points(shape.elements(), Point(shape.rank()));
  for (Index i = 0; i < shape.elements(); ++i) {
    Index rest = i;
    for (std::size_t axis = shape.rank(); axis-- > 0; rest /= shape[axis]) {
      points[i][axis] = rest % shape[axis];
    }
  }
  return points;
}

Index position_of(const Shape& shape, const Point& point) {
  Index position = 0;
  for (std::size_t axis = 0; axis < shape.rank(); ++axis) {
    if (point.at(axis) < 0 || point[axis] >= shape[axis]) throw std::out_of_range("position_of");
    position = position * shape[axis] + point[axis];
  }
  return position;
}

Tensor tabulate(const Shape& shape, const std::function<double(Point)>& value, DType dtype) {
  std::vector<double> values;
  values.reserve(shape.elements());
  for (Point& point : points_of(shape)) values.push_back(value(std::move(point)));
  return tensor_of(shape, dtype, values);
}

std::function<double(const Point&)> by_point(const Tensor& tensor) {
  return [shape = tensor.shape(), values = tensor.to_doubles()](const Point& point) {
    return values[position_of(shape, point)];
  };
}

Tensor counting(const Shape& shape) {
  std::vector<float> values(shape.elements());
  std::iota(values.begin(), values.end(), 0.0F);
  return Tensor::from(shape, values);
}

Shape sizeable_shape(const Draw& draw) {
  std::vector<Index> lengths = draw.integers(draw.integer(0, 3), 1, 6);
  const Index longest = draw.integer(1, 3000 / Shape(lengths).elements());
  lengths.insert(lengths.begin() + draw.integer(0, std::ssize(lengths)), longest);
  return Shape(lengths);
}

Axes some_axes(const Draw& draw, const Shape& shape) {
  Axes axes;
  for (Index axis = 0; std::cmp_less(axis, shape.rank()); ++axis) {
    if (draw.coin()) axes.push_back(axis);
  }
  return axes;
}

}  // namespace oprt::test
