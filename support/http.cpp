// SPDX-License-Identifier: Apache-2.0
#include "support/http.h"

#include <curl/curl.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <condition_variable>
#include <mutex>
#include <utility>

#include "support/escort.h"
#include "support/text.h"

namespace assay {
namespace {

bool is_secure(std::string_view url) {
  return to_lower(url.substr(0, 6)) == "https:";
}

std::string first_set(const Environment& environment, const Strings& names) {
  for (const auto& name : names) {
    if (std::string value = value_of(environment, name); !value.empty()) return value;
  }
  return {};
}

/// One download, over as many attempts as it takes.
class Transfer {
 public:
  Transfer(const std::string& url, const HttpSettings& settings, const Write& write)
      : url_(url), settings_(settings), write_(write) {
    [[maybe_unused]] static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
    curl_.reset(curl_easy_init());
    if (!curl_) fail("libcurl does not start");
    configure();
  }

  HttpAnswer run() {
    Duration pause = settings_.pause;
    for (int failures = 0;; ++failures) {
      const std::uint64_t before = delivered_;
      const CURLcode code = attempt();
      if (code == CURLE_OK) return answer();
      // A long download may break off many times; only attempts that gain little count.
      if (delivered_ - before > (std::uint64_t{1} << 20U)) {
        failures = 0;
        pause = settings_.pause;
      }
      const std::string reason = reason_for(code);
      if (failures >= settings_.retries || !may_pass(code)) fail(reason);
      if (settings_.on_retry) settings_.on_retry(reason);
      const std::chrono::seconds asked(
          std::clamp<curl_off_t>(info<curl_off_t>(CURLINFO_RETRY_AFTER), 0, 60));
      sleep(std::max<Duration>(pause, asked));
      pause = std::min<Duration>(2 * pause, std::chrono::minutes(1));
    }
  }

 private:
  template <typename Value>
  void set(CURLoption option, Value value) {
    curl_easy_setopt(curl_.get(), option, value);
  }

  template <typename Value>
  Value info(CURLINFO what) const {
    Value value{};
    curl_easy_getinfo(curl_.get(), what, &value);
    return value;
  }

  int status() const { return static_cast<int>(info<long>(CURLINFO_RESPONSE_CODE)); }

  std::string header(const char* name) const {
    curl_header* found = nullptr;
    return curl_easy_header(curl_.get(), name, 0, CURLH_HEADER, -1, &found) == CURLHE_OK
               ? found->value
               : "";
  }

  void configure() {
    const Environment& environment = settings_.environment;
    const bool secure = is_secure(url_);
    set(CURLOPT_URL, url_.c_str());
    set(CURLOPT_PROTOCOLS_STR, "http,https");
    set(CURLOPT_REDIR_PROTOCOLS_STR, secure ? "https" : "http,https");
    set(CURLOPT_FOLLOWLOCATION, 1L);
    set(CURLOPT_MAXREDIRS, 10L);
    set(CURLOPT_FAILONERROR, 1L);
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_USERAGENT, "assay");
    set(CURLOPT_BUFFERSIZE, 256L * 1024);
    set(CURLOPT_CONNECTTIMEOUT, static_cast<long>(settings_.timeout.count()));
    set(CURLOPT_ERRORBUFFER, message_.data());
    // As in curl itself, HTTP_PROXY in capitals is passed over: a web server may set it.
    set(CURLOPT_PROXY,
        first_set(environment, secure
                                   ? Strings{"https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"}
                                   : Strings{"http_proxy", "all_proxy", "ALL_PROXY"})
            .c_str());
    if (!settings_.token.empty()) {
      // libcurl drops these when a redirect changes the host, the port or the scheme.
      set(CURLOPT_USERNAME, settings_.user.c_str());
      set(CURLOPT_PASSWORD, settings_.token.c_str());
      if (!secure) set(CURLOPT_PROXY, "");
    }
    set(CURLOPT_NOPROXY, first_set(environment, {"no_proxy", "NO_PROXY"}).c_str());
    if (const auto file = first_set(environment, {"CURL_CA_BUNDLE", "SSL_CERT_FILE"});
        !file.empty()) {
      set(CURLOPT_CAINFO, file.c_str());
    }
    set(CURLOPT_WRITEDATA, this);
    set(
        CURLOPT_WRITEFUNCTION, +[](char* data, std::size_t, std::size_t size, void* self) {
          auto& transfer = *static_cast<Transfer*>(self);
          const auto take = [&] {
            transfer.take({data, size});
            return 0;
          };
          return transfer.escort_.run(take) == 0 ? size : 0;
        });
    set(CURLOPT_NOPROGRESS, 0L);
    set(CURLOPT_XFERINFODATA, this);
    set(
        CURLOPT_XFERINFOFUNCTION, +[](void* self, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
          auto& transfer = *static_cast<Transfer*>(self);
          return transfer.settings_.stop.stop_requested() || transfer.has_stalled() ? 1 : 0;
        });
  }

  bool has_stalled() const { return since(last_heard_) > settings_.timeout; }

  CURLcode attempt() {
    has_begun_ = false;
    message_.fill(0);
    last_heard_ = Clock::now();
    set(CURLOPT_RANGE, delivered_ > 0 ? fmt::format("{}-", delivered_).c_str() : nullptr);
    const CURLcode code = curl_easy_perform(curl_.get());
    escort_.rethrow();
    if (settings_.stop.stop_requested()) fail("interrupted");
    return code == CURLE_OK && delivered_ < total_ ? CURLE_PARTIAL_FILE : code;
  }

  /// A server may ignore the range and send all again, but it must be the same file.
  void begin_body() {
    has_begun_ = true;
    position_ = status() == 206 ? delivered_ : 0;
    if (status() == 206 &&
        !header("Content-Range").starts_with(fmt::format("bytes {}-", delivered_))) {
      fail("the server sent another part than was asked for");
    }
    const auto length = info<curl_off_t>(CURLINFO_CONTENT_LENGTH_DOWNLOAD_T);
    const std::uint64_t total = length < 0 ? 0 : position_ + static_cast<std::uint64_t>(length);
    const std::string version = header("ETag") + header("Last-Modified");
    if (delivered_ == 0) {
      version_ = version;
      total_ = total;
    } else if ((!version.empty() && version != version_) ||
               (total > 0 && total_ > 0 && total != total_)) {
      fail("it changed on the server during the download");
    }
  }

  void take(std::string_view bytes) {
    if (!has_begun_) begin_body();
    const std::uint64_t repeated = std::min<std::uint64_t>(delivered_ - position_, bytes.size());
    position_ += bytes.size();
    bytes.remove_prefix(repeated);
    delivered_ += bytes.size();
    if (std::max(delivered_, total_) > settings_.most_bytes) {
      throw UserError({.place = {.file = without_credentials(url_)},
                       .cause = "it is larger than " + format_size(settings_.most_bytes),
                       .hint = "check that it is the right address"});
    }
    write_(bytes);
    if (settings_.on_progress) settings_.on_progress(delivered_, total_);
    last_heard_ = Clock::now();
  }

  bool may_pass(CURLcode code) const {
    if (code == CURLE_HTTP_RETURNED_ERROR)
      return status() == 408 || status() == 429 || status() >= 500;
    constexpr std::array passing = {CURLE_COULDNT_CONNECT,     CURLE_OPERATION_TIMEDOUT,
                                    CURLE_ABORTED_BY_CALLBACK, CURLE_PARTIAL_FILE,
                                    CURLE_GOT_NOTHING,         CURLE_RECV_ERROR,
                                    CURLE_SEND_ERROR,          CURLE_HTTP2,
                                    CURLE_HTTP2_STREAM,        CURLE_SSL_CONNECT_ERROR};
    return std::ranges::find(passing, code) != passing.end();
  }

  std::string reason_for(CURLcode code) const {
    if (code == CURLE_HTTP_RETURNED_ERROR) return fmt::format("the server answered {}", status());
    if (code == CURLE_ABORTED_BY_CALLBACK)
      return "nothing arrived for " + format_duration(settings_.timeout);
    return message_[0] != 0 ? message_.data() : curl_easy_strerror(code);
  }

  void sleep(Duration pause) const {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, settings_.stop, pause, [] { return false; });
    if (settings_.stop.stop_requested()) fail("interrupted");
  }

  HttpAnswer answer() const {
    return {.url = info<const char*>(CURLINFO_EFFECTIVE_URL),
            .bytes = delivered_,
            .lookup = Duration(info<curl_off_t>(CURLINFO_NAMELOOKUP_TIME_T)),
            .total = Duration(info<curl_off_t>(CURLINFO_TOTAL_TIME_T))};
  }

  [[noreturn]] void fail(const std::string& reason) const {
    throw HttpError({.cause = "cannot download " + without_credentials(url_) + ": " + reason,
                     .hint = "check the address and any proxy, and try again; or download it "
                             "yourself, and name the file"},
                    curl_ ? status() : 0);
  }

  const std::string& url_;
  const HttpSettings& settings_;
  const Write& write_;
  Handle<CURL, curl_easy_cleanup> curl_;
  std::array<char, CURL_ERROR_SIZE> message_{};
  Escort escort_;
  Clock::time_point last_heard_;
  bool has_begun_ = false;
  std::uint64_t position_ = 0;  ///< In the file, of this attempt's next byte.
  std::uint64_t delivered_ = 0;
  std::uint64_t total_ = 0;
  std::string version_;
};

}  // namespace

HttpAnswer http_get(const std::string& url, const HttpSettings& settings, const Write& write) {
  return Transfer(url, settings, write).run();
}

}  // namespace assay
