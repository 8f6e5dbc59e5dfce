// SPDX-License-Identifier: Apache-2.0
#include "support/streams.h"

#include <algorithm>

namespace assay {

void BoundedText::append(std::string_view bytes) {
  total_ += bytes.size();
  const std::size_t to_head = std::min(bytes.size(), limit_ - head_.size());
  head_ += bytes.substr(0, to_head);
  tail_ += bytes.substr(to_head);
  if (tail_.size() > 2 * limit_) tail_.erase(0, tail_.size() - limit_);
}

std::string BoundedText::text() const {
  if (total_ == head_.size() + tail_.size()) return head_ + tail_;
  const std::string head = head_.substr(0, head_.rfind('\n') + 1);
  const auto tail_start = tail_.find('\n');
  const std::string tail = tail_start == std::string::npos ? "" : tail_.substr(tail_start + 1);
  return head + "[" + std::to_string(total_ - head.size() - tail.size()) + " bytes left out]\n" +
         tail;
}

}  // namespace assay
