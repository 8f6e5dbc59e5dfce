// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <stop_token>
#include <string>
#include <string_view>

#include "support/environment.h"
#include "support/errors.h"
#include "support/files.h"
#include "support/units.h"
#include "support/url.h"

namespace assay {

struct HttpSettings {
  /// For `http_proxy`, `https_proxy`, `all_proxy`, `no_proxy` and `SSL_CERT_FILE`.
  Environment environment;
  /// To connect, and to go without receiving anything.
  std::chrono::seconds timeout{30};
  int retries = 4;
  /// Before the first retry. It doubles each time, unless the server says how long to wait.
  Duration pause = std::chrono::milliseconds(500);
  std::uint64_t most_bytes = std::uint64_t{16} << 30U;
  std::stop_token stop;
  /// `total` is 0 if unknown.
  std::function<void(std::uint64_t done, std::uint64_t total)> on_progress;
  std::function<void(const std::string& reason)> on_retry;
  /// Sent at once, by Basic authentication, to the URL's own origin: never after a redirect to
  /// another, and never in the clear through a proxy.
  std::string user;
  std::string token;
};

struct HttpAnswer {
  std::string url;  ///< After redirects.
  std::uint64_t bytes = 0;
  Duration lookup{};  ///< Of the host's name.
  Duration total{};   ///< Of the last attempt.
};

/// A download that failed for good.
class HttpError : public WorkError {
 public:
  HttpError(Problem problem, int status) : WorkError(std::move(problem)), status_(status) {}
  /// The server's code, or 0 if it gave none.
  int status() const { return status_; }

 private:
  int status_;
};

/// Gives `write` each byte of the body once and in order. Follows redirects, though never from
/// HTTPS to HTTP; tries again after a passing fault, and resumes where it broke off. Throws
/// HttpError, also if the content changes between attempts, and whatever `write` throws.
HttpAnswer http_get(const std::string& url, const HttpSettings& settings, const Write& write);

}  // namespace assay
