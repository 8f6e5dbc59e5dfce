// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <stdexcept>
#include <string_view>

#include "support/errors.h"
#include "support/text.h"

namespace assay::fuzz {

/// One family of parsers. For any input, `check` must return or throw UserError.
struct Target {
  Strings (*seeds)();  ///< Inputs that `check` accepts.
  void (*check)(std::string_view input);
};

inline void require(bool holds, const char* claim) {
  if (!holds) throw std::logic_error(std::string("it is not so that ") + claim);
}

/// Whether `read` took its input. For a target with several readers, so that each gets a turn.
template <typename Read>
bool accepts(const Read& read) {
  try {
    read();
    return true;
  } catch (const UserError&) {
    return false;
  }
}

/// For a target that gives each input to one of several readers.
void by_first_byte(const auto& readers, std::string_view input) {
  if (!input.empty())
    readers.at(static_cast<unsigned char>(input[0]) % readers.size())(input.substr(1));
}

/// A seed for each of those readers, in their order.
inline Strings numbered(Strings seeds) {
  for (std::size_t i = 0; i < seeds.size(); ++i) seeds[i].insert(0, 1, static_cast<char>(i));
  return seeds;
}

// Each is defined in the file of its name, and listed in CMakeLists.txt.
Target backtraces();
Target bundles();
Target checksums();
Target logs();
Target onnx();
Target projects();
Target safetensors();
Target settings();
Target small_readers();
Target templates();
Target tool_output();
Target votes();

}  // namespace assay::fuzz
