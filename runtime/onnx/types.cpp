// SPDX-License-Identifier: Apache-2.0
#include "onnx/types.h"

#include <algorithm>
#include <array>

#include "onnx/errors.h"

namespace oprt::onnx {
namespace {

struct ElementType {
  std::string_view name;
  std::optional<DType> dtype{};
};

/// In the order of their numbers, from 1.
constexpr auto types = std::to_array<ElementType>({{"float", DType::float32},
                                                   {"uint8", DType::uint8},
                                                   {"int8", DType::int8},
                                                   {"uint16"},
                                                   {"int16"},
                                                   {"int32", DType::int32},
                                                   {"int64", DType::int64},
                                                   {"string"},
                                                   {"bool", DType::boolean},
                                                   {"float16", DType::float16},
                                                   {"double", DType::float64},
                                                   {"uint32"},
                                                   {"uint64"},
                                                   {"complex64"},
                                                   {"complex128"},
                                                   {"bfloat16"},
                                                   {"float8e4m3fn"},
                                                   {"float8e4m3fnuz"},
                                                   {"float8e5m2"},
                                                   {"float8e5m2fnuz"},
                                                   {"uint4"},
                                                   {"int4"}});

}  // namespace

DType dtype_of_code(std::int64_t code) {
  if (code < 1) throw Error(concat("there is no element type number ", code));
  if (code > std::ssize(types)) refuse(concat("type number ", code));
  const ElementType& type = types[code - 1];
  if (!type.dtype) refuse(concat("type ", type.name));
  return *type.dtype;
}

int code_of(DType dtype) {
  return static_cast<int>(std::ranges::find(types, dtype, &ElementType::dtype) - types.begin()) + 1;
}

}  // namespace oprt::onnx
