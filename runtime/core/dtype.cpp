// SPDX-License-Identifier: Apache-2.0
#include "oprt/dtype.h"

#include "core/text.h"
#include "oprt/error.h"

namespace oprt {
namespace {

struct Traits {
  const char* name;
  std::size_t size;
};

Traits traits_of(DType dtype) {
  switch (dtype) {
    case DType::float32:
      return {"float32", 4};
    case DType::float64:
      return {"float64", 8};
    case DType::int8:
      return {"int8", 1};
    case DType::uint8:
      return {"uint8", 1};
    case DType::int32:
      return {"int32", 4};
    case DType::int64:
      return {"int64", 8};
    case DType::boolean:
      return {"boolean", 1};
    case DType::float16:
      return {"float16", 2};
  }
  throw Error(concat("there is no dtype number ", static_cast<int>(dtype)));
}

}  // namespace

std::string to_string(DType dtype) {
  return traits_of(dtype).name;
}

bool is_floating(DType dtype) {
  return dtype == DType::float32 || dtype == DType::float64 || dtype == DType::float16;
}

std::size_t size_of(DType dtype) {
  return traits_of(dtype).size;
}

}  // namespace oprt
