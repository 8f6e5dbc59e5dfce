// SPDX-License-Identifier: Apache-2.0
#include "support/streams.h"

namespace assay {
namespace {

constexpr int most_excerpts = 8;

/// The length of the longest start of `text`, up to `most` bytes, that ends a line or else a word.
std::size_t clean_cut(std::string_view text, std::size_t most) {
  text = text.substr(0, most);
  auto end = text.rfind('\n');
  if (end == std::string_view::npos || end < most / 4) end = text.find_last_of(" \n");
  return end == std::string_view::npos || end < most / 4 ? text.size() : end + 1;
}

std::string gap_line(const std::string& before, std::size_t bytes) {
  if (bytes == 0) return {};
  return (before.ends_with('\n') ? "[" : "\n[") + std::to_string(bytes) + " bytes left out]\n";
}

}  // namespace

void BoundedText::append(std::string_view bytes) {
  tail_ += bytes;
  while (tail_.size() > 2 * limit_) shed();
}

void BoundedText::keep(std::size_t bytes) {
  kept_ += gap_line(kept_, dropped_) + tail_.substr(0, bytes);
  tail_.erase(0, bytes);
  dropped_ = 0;
}

void BoundedText::drop(std::size_t bytes) {
  tail_.erase(0, bytes);
  dropped_ += bytes;
}

void BoundedText::shed() {
  const std::string_view front = std::string_view(tail_).substr(0, clean_cut(tail_, limit_));
  if (kept_.empty()) {
    keep(front.size());
    return;
  }
  const bool has_room = notable_ != nullptr && excerpts_ < most_excerpts;
  const auto match = has_room ? notable_->first(front) : std::nullopt;
  if (!match) {
    drop(front.size());
    return;
  }
  ++excerpts_;
  const auto at = static_cast<std::size_t>(match->front().begin() - front.begin());
  const std::size_t line = front.substr(0, at).rfind('\n') + 1;
  const std::size_t end = at + clean_cut(std::string_view(tail_).substr(at), limit_ / 2);
  drop(line);
  keep(end - line);
}

std::string BoundedText::text() const {
  return kept_ + gap_line(kept_, dropped_) + tail_;
}

}  // namespace assay
