// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>
#include <string_view>

namespace assay {

/// Whether the text starts with `http://` or `https://`, in any letter case.
bool is_url(std::string_view text);

/// `link` as seen from the page at `base`, without a fragment. Empty if it is malformed.
std::string resolve_url(const std::string& base, const std::string& link);

std::string percent_decoded(std::string_view text);

/// The URL without any user name and password, for messages and records.
std::string without_credentials(const std::string& url);

/// "https://host:443", in lower case and always with the port. Empty if the URL is malformed.
std::string origin_of(const std::string& url);

}  // namespace assay
