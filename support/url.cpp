// SPDX-License-Identifier: Apache-2.0
#include "support/url.h"

#include <curl/curl.h>

#include "support/handle.h"
#include "support/text.h"

namespace assay {
namespace {

using UrlHandle = Handle<CURLU, curl_url_cleanup>;

std::string text_of(const UrlHandle& url) {
  char* raw = nullptr;
  if (curl_url_get(url.get(), CURLUPART_URL, &raw, 0) != CURLUE_OK) return {};
  return Handle<char, curl_free>(raw).get();
}

}  // namespace

bool is_url(std::string_view text) {
  const std::string start = to_lower(text.substr(0, 8));
  return start.starts_with("http://") || start == "https://";
}

std::string resolve_url(const std::string& base, const std::string& link) {
  const UrlHandle url(curl_url());
  for (const std::string& part : {base, link.substr(0, link.find('#'))}) {
    if (!part.empty() && curl_url_set(url.get(), CURLUPART_URL,
                                      replace_all(part, " ", "%20").c_str(), 0) != CURLUE_OK)
      return {};
  }
  curl_url_set(url.get(), CURLUPART_FRAGMENT, nullptr, 0);
  return text_of(url);
}

std::string origin_of(const std::string& url) {
  const UrlHandle parsed(curl_url());
  if (!is_url(url) || curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), 0) != CURLUE_OK)
    return {};
  const auto part = [&](CURLUPart which) -> std::string {
    char* raw = nullptr;
    if (curl_url_get(parsed.get(), which, &raw, CURLU_DEFAULT_PORT) != CURLUE_OK) return {};
    return to_lower(Handle<char, curl_free>(raw).get());
  };
  return part(CURLUPART_SCHEME) + "://" + part(CURLUPART_HOST) + ":" + part(CURLUPART_PORT);
}

std::string percent_decoded(std::string_view text) {
  if (text.empty()) return {};
  int size = 0;
  const Handle<char, curl_free> decoded(
      curl_easy_unescape(nullptr, text.data(), static_cast<int>(text.size()), &size));
  return {decoded.get(), static_cast<std::size_t>(size)};
}

std::string without_credentials(const std::string& url) {
  const auto scheme_end = url.find("://");
  if (scheme_end == std::string::npos) return url;
  const auto host = scheme_end + 3;
  const auto at = url.rfind('@', url.find_first_of("/?#", host));
  return at == std::string::npos || at < host ? url : url.substr(0, host) + url.substr(at + 1);
}

}  // namespace assay
