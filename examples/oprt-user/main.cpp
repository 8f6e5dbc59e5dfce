// SPDX-License-Identifier: Apache-2.0
#include <oprt/oprt.h>

#include <iostream>

int main() try {
  const oprt::Tensor x = oprt::Tensor::from({2, 2}, {1, -2, 3, -4});
  for (const float value : oprt::relu(oprt::matmul(x, x)).to_vector()) std::cout << value << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
