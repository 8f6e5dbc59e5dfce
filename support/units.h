// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace assay {

using Duration = std::chrono::microseconds;
using Clock = std::chrono::steady_clock;

inline Duration since(Clock::time_point start) {
  return std::chrono::duration_cast<Duration>(Clock::now() - start);
}

inline double seconds_in(Duration duration) {
  return std::chrono::duration<double>(duration).count();
}

/// Reads "500ms", "1.5s", "10m", "1h 30m", in any letter case. A bare number is seconds.
/// Nothing if the text is no duration, or longer than a year.
std::optional<Duration> parse_duration(std::string_view text);

/// Reads "512MiB", "20 GB", "2G" (binary, as in Docker and Slurm). A bare number is bytes.
std::optional<std::uint64_t> parse_size(std::string_view text);

/// "250ms", "4.1s", "3m 12s".
std::string format_duration(Duration duration);

/// "512 MiB", "23.5 GiB".
std::string format_size(std::uint64_t bytes);

/// Seconds since 1970 as "2026-01-31T12:00:00Z".
std::string utc_time(std::int64_t seconds);
std::string utc_now();

}  // namespace assay
