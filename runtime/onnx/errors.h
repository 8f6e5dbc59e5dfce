// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "core/text.h"
#include "oprt/onnx.h"

namespace oprt::onnx {

/// Text from a file, made safe to print: in quotes, cut short, and with odd bytes as \xNN.
std::string quote(std::string_view text);

/// Such as "node 3 'conv1' (Conv)". Positions are counted from 0, and printed from 1.
std::string node_place(std::size_t position, std::string_view name, std::string_view type);

/// Throws Unsupported: "`what` is not supported".
[[noreturn]] void refuse(std::string_view what);

/// In a catch block: puts `place` before the message. An Unsupported stays one.
[[noreturn]] void rethrow_at(std::string_view place);

/// What `action` returns. Its errors start with `place`.
template <class Action>
auto at_place(std::string_view place, const Action& action) {
  try {
    return action();
  } catch (const std::exception&) {
    rethrow_at(place);
  }
}

}  // namespace oprt::onnx
