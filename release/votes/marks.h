// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "release/votes/people.h"

// What each "+1", "-1" or "0" in one sentence means.
namespace assay::release {

/// What must be known of a mail's surroundings to read it.
struct Setting {
  std::string sender;
  const Names* names = nullptr;  ///< Of everybody in the thread and on the roster.
  std::optional<int> rc;         ///< The candidate that the vote is on.
  std::string subject;           ///< Of the vote.
  bool is_call = false;
};

enum class Sense {
  none,
  doubtful,
  plain,   ///< A vote by where it stands, which the lines around it may yet disprove.
  firm,    ///< A vote by the words around it.
  change,  ///< A vote that is said to replace another.
};

struct Mark {
  std::string value;  ///< "+1", "+0", "-0" or "-1", unless it is doubtful.
  Sense sense = Sense::none;
  std::string doubt;
  bool leads = false;  ///< Nothing of weight comes before it in its sentence.
  bool has_sign = true;
  bool is_blank_box = false;
  std::optional<bool> says_binding;
  bool has_label = false;  ///< "(binding)", "(IPMC)" and the like.
  std::string rest;        ///< The words after it and its label, in lower case.
};

inline void doubt(Mark& mark, std::string reason) {
  mark.sense = Sense::doubtful;
  mark.doubt = std::move(reason);
}

std::vector<Mark> marks_in(std::string_view sentence, const Setting& setting);

/// Whether what follows these words is only supposed, asked for or denied.
bool is_unreal(std::string_view before);

/// The number in "RC2", "rc.2" or "release candidate 2".
std::optional<int> rc_in(std::string_view text);

}  // namespace assay::release
