// SPDX-License-Identifier: Apache-2.0
#include "release/votes/reading.h"

#include <algorithm>
#include <set>

#include "release/votes/statements.h"
#include "support/regex.h"

namespace assay::release {
namespace {

constexpr std::size_t longest_quote = 200;

/// A mark in its mail.
struct Found {
  Mark mark;
  std::size_t at = 0;  ///< Its statement.
};

struct Text {
  std::vector<Statement> statements;
  std::vector<Found> found;
};

bool has_words(const Mark& mark) {
  static const Regex word(R"(\pL)");
  return word.found_in(mark.rest);
}

bool looks_like_names(std::string_view text) {
  static const Regex names(
      R"(^(?:\p{Lu}[\pL.'-]*,? (?:and )?){1,12}\p{Lu}[\pL.'-]*(?: ?\(.*\))?$)");
  static const Regex closing(R"((?i)\b(?:regards|thanks|cheers|wishes|checked|verified|ok)\b)");
  return names.found_in(text) && !closing.found_in(text);
}

bool introduces_another_vote(std::string_view sentence, const Setting& setting) {
  static const Regex relays(
      R"((?i)\b(?:forward\w*|on behalf of|\w+'s (?:vote|reply|mail)|said|says)\b)");
  static const Regex own(R"((?i)\b(?:here's|that said|my (?:vote|own))\b)");
  const auto rc = rc_in(sentence);
  return sentence.ends_with(':') && ((relays.found_in(sentence) && !own.found_in(sentence)) ||
                                     (rc && setting.rc && rc != setting.rc));
}

/// "+1, let us do that. I have not voted yet."
void heed_disclaimers(Text& text) {
  static const Regex disclaimer(
      R"((?i)\b(?:(?:not|n't) (?:yet )?(?:voted|voting)|(?:will|'ll) (?:send my )?vote (?:later|tomorrow|separately|after|once|when)|)"
      R"(vote (?:to follow|will follow|comes later)|this is not (?:a|my) vote|)"
      R"((?:not|n't) (?:yet )?(?:looked at|tested|tried|checked) the (?:candidate|rc|release)(?: itself| yet|[.,]))|)"
      R"(n't voted|'ll vote (?:later|tomorrow|separately))");
  if (std::ranges::none_of(text.statements,
                           [](const auto& s) { return disclaimer.found_in(s.text); }))
    return;
  for (auto& [mark, at] : text.found) {
    if (mark.sense == Sense::plain && !mark.has_label && mark.value == "+1") {
      doubt(mark, "the sender also says that they have not voted or tested yet");
    }
  }
}

/// "+1, let's respin" agrees with an objection, not with the release.
void heed_objections(Text& text) {
  static const Regex objection(
      R"((?i)\b(?:(?:let'?s|let us|we (?:should|must|need to|have to)|please) (?:re-?spin|re-?roll|cancel|(?:cut|do|roll|make) (?:another|a new) (?:rc|candidate))|)"
      R"((?:this|that|it)(?: is|'s) (?:indeed |definitely )?a (?:release )?blocker|i (?:\w+ ){0,2}veto)\b)");
  static const Regex hedged(R"((?i)\b(?:not|if|unless|whether|doubt|next|never)\b|n't\b|\?)");
  const auto objects = [](const Statement& statement) {
    return objection.found_in(statement.text) && !hedged.found_in(statement.text);
  };
  if (std::ranges::none_of(text.statements, objects)) return;
  for (auto& [mark, at] : text.found) {
    if (mark.sense == Sense::plain && mark.value == "+1")
      doubt(mark, "the sender also objects to the candidate");
  }
}

/// A bare number may be a program's output, and a bare "+1" may agree with a quoted proposal.
void weigh_neighbours(const Text& text, Found& found, const Setting& setting) {
  static const Regex output(
      R"((?i)^(?:\$|%|>>>|\(gdb\)) |\b(?:print|return|output|give|got|get|show|yield|expected|actual|log)\w*[^.]*:$)");
  static const Regex introduction(R"((?i)^(?:hi|hello|hey|dear|thanks)\b|\bvote\b.*:$)");
  Mark& mark = found.mark;
  const Statement& own = text.statements[found.at];
  const std::string_view above =
      found.at > 0 ? std::string_view(text.statements[found.at - 1].text) : "";
  const bool is_first = above.empty() || introduction.found_in(above);
  if (found.at + 1 < text.statements.size()) {
    const Statement& below = text.statements[found.at + 1];
    const bool heads_list =
        !has_words(mark) && (own.text.ends_with(':') || (setting.is_call && below.is_bullet));
    if (heads_list && looks_like_names(below.text)) mark.sense = Sense::none;
  }
  if (mark.sense != Sense::none && introduces_another_vote(above, setting)) {
    doubt(mark, "it may repeat another person's vote, or one on another candidate");
  }
  if (mark.has_label || is_first || mark.sense != Sense::plain) return;
  if (output.found_in(above) && mark.value != "+1") {
    mark.sense = Sense::none;
  } else if (!mark.has_sign) {
    if (!above.ends_with('.')) doubt(mark, "a lone 0 may not be a vote");
    if (own.is_indented || own.is_bullet || above.ends_with(':')) mark.sense = Sense::none;
  } else if (own.is_indented && mark.value != "+1") {
    doubt(mark, "it may be a program's output");
  }
}

void drop_legend(Text& text) {
  for (std::size_t i = 0; i < text.found.size(); ++i) {
    Found& found = text.found[i];
    // The caller's own "+1" may stand below a legend, but not inside one.
    const auto adjoins = [&](const Found& other) {
      return (other.at + 1 == found.at || other.at == found.at + 1) &&
             other.mark.value != found.mark.value && !has_words(other.mark) &&
             !other.mark.has_label;
    };
    const bool is_inside = (i > 0 && adjoins(text.found[i - 1])) ||
                           (i + 1 < text.found.size() && adjoins(text.found[i + 1]));
    if (found.mark.sense <= Sense::plain && !found.mark.has_label &&
        (has_words(found.mark) || is_inside)) {
      found.mark.sense = Sense::none;
    }
  }
}

/// Lines such as "+1 approve" and "-1 reject" explain the votes, and lines such as "+1 NAME" count
/// them.
void drop_lists(Text& text, const Setting& setting) {
  static const Regex against(
      R"(^[ ,:.)-]*(?:disapprove|reject|object|veto|no\b|do not|don't|hold|against|not ready|block|oppose))");
  static const Regex counts(
      R"((?i)\b(?:so far|tally|count|results?|summary|votes|round|we stand|standing)\b)");
  static const Regex short_entry(R"(^[ :-]*[\pL.'-]+(?: [\pL.'-]+){0,2}(?:, .*| ?\(.*\))?$)");
  std::set<std::string> explained;
  std::vector<Mark*> entries;
  bool explains_against = false;
  for (auto& [mark, at] : text.found) {
    const bool is_open = mark.sense <= Sense::plain && mark.leads && !mark.is_blank_box;
    if (is_open && !mark.has_label && (has_words(mark) || setting.is_call))
      explained.insert(mark.value);
    explains_against = explains_against || (mark.value == "-1" && against.found_in(mark.rest));
    if (is_open && mark.sense != Sense::none && text.statements[at].starts_line &&
        short_entry.found_in(mark.rest)) {
      entries.push_back(&mark);
    }
  }
  const bool is_legend = explained.size() > (setting.is_call || explains_against ? 1U : 2U);
  const bool is_count = std::ranges::any_of(
      text.statements, [](const Statement& statement) { return counts.found_in(statement.text); });
  for (Mark* mark : entries) {
    if (entries.size() > 1 || setting.is_call) doubt(*mark, "it may list other people's votes");
  }
  for (auto& [mark, at] : text.found) {
    const bool is_entry = entries.size() > 1 && mark.sense == Sense::doubtful && mark.leads;
    if (is_entry && is_count) mark.sense = Sense::none;
  }
  if (is_legend) drop_legend(text);
}

bool answers_a_proposal(const Passage& passage) {
  static const Regex proposal(
      R"((?i)\b(?:(?:could|should|shall|can) we|we (?:could|should)|how about|what about|i (?:suggest|propose)|let'?s|let us)\b)");
  static const Regex about_the_vote(
      R"((?i)\bvot(?:e|ing)\b|\bcandidate\b|\breleas(?:e|ing)\b(?:.*\d| (?:this|it)\b)|[-+]1\b)");
  return proposal.found_in(passage.answers) && !about_the_vote.found_in(passage.answers);
}

Text text_of(const std::vector<Passage>& passages, const Setting& setting) {
  Text text;
  for (const Passage& passage : passages) {
    const std::size_t first = text.statements.size();
    const bool follows_proposal = answers_a_proposal(passage);
    for (auto& statement : statements_of(split_draft(passage.text).own_words)) {
      const std::size_t at = text.statements.size();
      const bool is_read = !statement.text.starts_with("Suggested vote:");
      for (Mark& mark : marks_in(is_read ? statement.text : "", setting)) {
        if (at == first && mark.sense == Sense::plain && !mark.has_label && follows_proposal) {
          doubt(mark, "it may answer the quoted proposal rather than the vote");
        }
        if (mark.has_sign || mark.sense != Sense::none) text.found.push_back({std::move(mark), at});
      }
      text.statements.push_back(std::move(statement));
    }
  }
  for (Found& found : text.found) {
    if (found.mark.sense == Sense::plain) weigh_neighbours(text, found, setting);
  }
  drop_lists(text, setting);
  heed_disclaimers(text);
  if (!setting.is_call) heed_objections(text);
  return text;
}

/// The value withdrawn, or an empty one for whichever it was.
std::optional<std::string> withdrawal_in(const std::string& sentence) {
  static const Regex withdrawal(
      R"(\b(?:withdr[ae]w\w*|retract\w*|rescind\w*|revok\w*|tak\w+ back|cancel\w*|disregard|ignore|)"
      R"(scratch|strike|drop\w*|remov\w+|lift\w*|pull\w*|(?:do not|don't) count) (?:my|mine) )"
      R"((?:\w+ ){0,2}?(?:vote\b|([-+][01])\b)|\btak\w+ my (?:vote|([-+][01])) back|)"
      R"((?:\bmy (?:\w+ )?(?:vote|([-+][01]))|^vote) (?:is |as )?(?:hereby |now )?(?:withdrawn|retracted|void|no longer (?:stands|holds|applies))|)"
      R"(\bcount me as not (?:having voted|voting))");
  static const Regex conditional(R"(\b(?:if|once|when|unless|as soon as|after)\b|\?$)");
  const std::string lower = to_lower(sentence);
  const auto match = withdrawal.first(lower);
  if (!match) return std::nullopt;
  const std::string_view all = lower;
  const std::string_view after(match->front().end(), all.end());
  if (is_unreal({all.begin(), match->front().begin()}) ||
      conditional.found_in(after.substr(0, after.find_first_of(":,")))) {
    return std::nullopt;
  }
  return std::string((*match)[1]).append((*match)[2]).append((*match)[3]);
}

Reading reading_at(const Text& text, std::size_t at, Reading::Kind kind, std::string reason = "") {
  return {.kind = kind,
          .quote = shorten(text.statements[at].text, longest_quote),
          .reason = std::move(reason)};
}

/// For a mail without a vote: whatever looks as if the sender meant to cast one.
Reading doubts_of(const Text& text, const Setting& setting) {
  static const Regex draft("^(?:Suggested vote:|No vote suggested)");
  static const Regex in_words(
      R"((?i)^(?:lgtm|👍|(?:plus|minus) (?:one|1|zero)\b|(?:i )?(?:approved?|abstain(?:ing)?|veto)(?:[.!,]|$| th| from)|)"
      R"(i (?:have to|must|hereby) veto\b|i vote (?:yes|no|for|against|in favou?r)|ship it|looks good to me[.!]?$))");
  for (const auto& [mark, at] : text.found) {
    if (mark.sense == Sense::doubtful)
      return reading_at(text, at, Reading::Kind::unclear, mark.doubt);
  }
  for (std::size_t at = 0; at < text.statements.size() && !setting.is_call; ++at) {
    const std::string& sentence = text.statements[at].text;
    if (draft.found_in(sentence)) {
      return reading_at(text, at, Reading::Kind::unclear,
                        "assay's suggestion was sent without a vote of the sender's own");
    }
    if (in_words.found_in(sentence)) {
      return reading_at(text, at, Reading::Kind::unclear, "it gives no +1, 0 or -1");
    }
  }
  return {};
}

}  // namespace

Reading read_vote(const std::vector<Passage>& passages, const Setting& setting) {
  const Text text = text_of(passages, setting);
  std::vector<Found> votes = text.found;
  std::erase_if(votes, [](const Found& found) { return found.mark.sense < Sense::plain; });
  std::optional<std::size_t> withdrawn_at;
  for (std::size_t at = 0; at < text.statements.size(); ++at) {
    const auto value = withdrawal_in(text.statements[at].text);
    if (!value) continue;
    withdrawn_at = withdrawn_at.value_or(at);
    std::erase_if(votes,
                  [&](const Found& vote) { return vote.at <= at && vote.mark.value == *value; });
  }
  if (votes.empty()) {
    return withdrawn_at ? reading_at(text, *withdrawn_at, Reading::Kind::withdrawal)
                        : doubts_of(text, setting);
  }
  const auto changes = [](const Found& vote) { return vote.mark.sense == Sense::change; };
  if (std::ranges::any_of(votes, changes)) {
    votes.erase(votes.begin(), std::ranges::find_if(votes, changes));
  }
  Reading reading = reading_at(text, votes[0].at, Reading::Kind::vote);
  reading.value = votes[0].mark.value;
  for (const auto& [mark, at] : votes) {
    if (mark.value != reading.value) {
      return reading_at(text, votes[0].at, Reading::Kind::unclear,
                        "it holds both " + reading.value + " and " + mark.value);
    }
    if (!reading.says_binding) reading.says_binding = mark.says_binding;
  }
  return reading;
}

Strings votes_in(std::string_view text, const Setting& setting) {
  const Text read = text_of({{.text = std::string(text)}}, setting);
  Strings sentences;
  for (const auto& [mark, at] : read.found) {
    if (mark.sense >= Sense::plain) {
      sentences.push_back(shorten(read.statements[at].text, longest_quote));
    }
  }
  return sentences;
}

}  // namespace assay::release
