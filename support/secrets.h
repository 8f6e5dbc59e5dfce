// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>
#include <string_view>

#include "support/environment.h"
#include "support/text.h"

namespace assay {

/// Replaces secrets in text with `***`. docs/running.md says what counts as one.
class Masker {
 public:
  /// `declared` are patterns for names that hold secrets, beyond the usual ones.
  explicit Masker(Strings declared = {}) : declared_(std::move(declared)) {}

  /// Learns the values of the variables whose names say that they are secret.
  void learn(const Environment& environment);

  /// Learns the tokens that URLs in `text` have as their user or in their query.
  void learn_urls(std::string_view text);

  /// A name such as CACHE_KEY only hints at a secret, so there the value must look like one too.
  bool is_secret(std::string_view name, std::string_view value) const;

  /// Masks learnt values, passwords and tokens in URLs, bearer tokens, `SOME_TOKEN=value` and
  /// well-known kinds of key.
  std::string mask(std::string_view text) const;

 private:
  bool is_declared(std::string_view name) const;

  Strings declared_;
  Strings values_;  ///< Longest first, so that one which contains another goes whole.
};

}  // namespace assay
