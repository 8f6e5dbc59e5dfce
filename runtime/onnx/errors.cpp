// SPDX-License-Identifier: Apache-2.0
#include "onnx/errors.h"

namespace oprt::onnx {
namespace {

std::string printable(std::string_view text) {
  constexpr std::size_t longest = 120;
  constexpr std::string_view digits = "0123456789abcdef";
  std::string shown;
  for (const char letter : text.substr(0, longest)) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte >= ' ' && byte <= '~') {
      shown += letter;
    } else {
      shown += {'\\', 'x', digits[byte / 16], digits[byte % 16]};
    }
  }
  return text.size() > longest ? shown + "..." : shown;
}

}  // namespace

std::string quote(std::string_view text) {
  return concat("'", printable(text), "'");
}

std::string node_place(std::size_t position, std::string_view name, std::string_view type) {
  return concat("node ", position + 1, name.empty() ? "" : " " + quote(name), " (", printable(type),
                ")");
}

void refuse(std::string_view what) {
  throw Unsupported(concat(what, " is not supported"));
}

void rethrow_at(std::string_view place) {
  try {
    throw;
  } catch (const Unsupported& error) {
    throw Unsupported(concat(place, ": ", error.message()), error);
  } catch (const Error& error) {
    throw Error(concat(place, ": ", error.message()), error);
  } catch (const std::exception& error) {
    throw Error(concat(place, ": ", error.what()));
  }
}

}  // namespace oprt::onnx
