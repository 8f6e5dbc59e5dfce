// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// Dates and times as people write them.
namespace assay::release {

/// Seconds since 1970.
using Moment = std::int64_t;

/// What is taken for a time of day or a zone that the text leaves out.
enum class Missing {
  utc,     ///< The start of the day, in UTC.
  latest,  ///< The end of the day, in the last zone on Earth: no reader can have meant later.
};

/// The first date in `text`, with its time and zone. A date without a year, or a bare weekday, is
/// the next such day from `after`. Nothing if there is none, or day and month could be swapped.
std::optional<Moment> find_moment(std::string_view text, Missing missing,
                                  std::optional<Moment> after = std::nullopt);

/// "Saturday 2026-01-31 12:00 UTC".
std::string spoken_text(Moment moment);

}  // namespace assay::release
