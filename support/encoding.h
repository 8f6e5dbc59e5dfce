// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>
#include <string_view>

namespace assay {

/// A text file's bytes as UTF-8 with LF line ends. Takes a BOM, UTF-16, CRLF and lone CR.
std::string decode_text(std::string_view bytes);

/// A program's output as text that is legal in JSON and XML and harmless on a terminal: escape
/// sequences are removed, and other control bytes and invalid UTF-8 become U+FFFD.
std::string printable(std::string_view bytes);

}  // namespace assay
