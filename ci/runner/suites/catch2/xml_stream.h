// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>
#include <string_view>

#include "support/environment.h"

namespace assay::ci {

/// Reads the XML that Catch2 writes, in pieces of any size, while it is unfinished.
class XmlStream {
 public:
  using Attributes = Environment;

  virtual ~XmlStream() = default;
  void feed(std::string_view bytes);

 protected:
  virtual void on_open(std::string_view name, const Attributes& attributes) = 0;
  virtual void on_close(std::string_view name) = 0;
  /// One text may come in several calls.
  virtual void on_text(std::string_view text) = 0;

 private:
  void take_text(std::string_view& bytes);
  void take_tag(std::string_view& bytes);
  void on_tag(std::string_view tag);

  std::string pending_;
  bool in_tag_ = false;
  bool in_quotes_ = false;
};

}  // namespace assay::ci
