// SPDX-License-Identifier: Apache-2.0
#include "core/elements.h"

namespace oprt::element {

double load_on_host(const void* data, DType dtype, Index i) {
  return load(data, dtype, i);
}

void store_on_host(void* data, DType dtype, Index i, double value) {
  store(data, dtype, i, value);
}

}  // namespace oprt::element
