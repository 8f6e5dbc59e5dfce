// SPDX-License-Identifier: Apache-2.0
#include "release/votes/marks.h"

#include "release/votes/phrases.h"
#include "support/regex.h"
#include "support/text.h"

namespace assay::release {
namespace {

/// How far to each side of a mark its sentence is read.
constexpr std::size_t reach = 200;

/// A mark in its sentence, all in lower case.
struct Site {
  std::string_view before;
  std::string_view after;
  std::string_view cased_before;  ///< As it was written.
  std::string_view cased_after;
  std::string lead;  ///< Its own clause up to it, without articles and words of emphasis.
  bool has_article = false;
  bool is_question = false;
  bool replaces = false;  ///< The mark before it was the old value.
};

bool is_vote(const Mark& mark) {
  return mark.sense >= Sense::plain;
}

std::string_view after_last(const Regex& boundary, std::string_view text) {
  const auto match = boundary.last(text);
  return match ? std::string_view(match->front().end(), text.end()) : text;
}

void read_surroundings(Site& site, Mark& mark) {
  const Phrases& p = phrases();
  const std::string clause(after_last(p.clause_boundary, site.before));
  site.has_article = p.article.found_in(clause);
  site.lead = trim(p.blanks.replace(p.filler.replace(clause, " "), " "));
  if (site.lead == ":") site.lead.clear();
  mark.leads =
      !p.word.found_in(p.opener.replace(p.filler.replace(std::string(site.before), " "), ""));
  const auto label = p.label_after.first(site.after);
  mark.rest = trim(site.after.substr(label ? label->front().size() : 0));
  mark.is_blank_box = p.blank_before.found_in(site.before) || p.blank_after.found_in(site.after);
  mark.has_label = label || p.label_before.found_in(clause);
  const std::string near = clause + " " + std::string(site.after.substr(0, 48));
  if (p.non_binding.found_in(near)) {
    mark.says_binding = false;
  } else if (contains(near, "binding")) {
    mark.says_binding = true;
  }
}

bool names_another(std::string_view text, const Setting& setting) {
  return setting.names != nullptr && setting.names->starts_with_other(text, setting.sender);
}

/// Forms that settle a mark's sense whatever else its sentence says.
std::optional<Sense> sense_by_form(const Site& site, const Mark& mark) {
  const Phrases& p = phrases();
  if (p.ticked_before.found_in(site.before)) return Sense::firm;
  if (mark.is_blank_box) return Sense::none;
  if (p.ticked_after.found_in(site.after) && mark.leads) return Sense::firm;
  if (p.not_a_vote_after.found_in(mark.rest) || p.code_before.found_in(site.before)) {
    return Sense::none;
  }
  return std::nullopt;
}

Sense sense_of_my(const Site& site, const Mark& mark) {
  const Phrases& p = phrases();
  if (p.stands.found_in(mark.rest)) return Sense::firm;
  if (p.is_talked_of.found_in(mark.rest) || p.is_subject.found_in(mark.rest)) return Sense::none;
  const bool gives = p.gives_my.found_in(site.lead);
  return gives || (site.lead == "my" && p.ends_here.found_in(mark.rest)) ? Sense::firm
                                                                         : Sense::none;
}

/// A mark in the middle of a sentence that no words claim or disown.
Sense sense_of_stray(const Site& site, const Mark& mark) {
  const Phrases& p = phrases();
  if (mark.has_label) return Sense::plain;
  if (!mark.has_sign || p.technical.found_in(site.before)) return Sense::none;
  if (p.concludes.found_in(site.before)) return Sense::plain;
  const bool closes = p.ends_here.found_in(mark.rest);
  const bool in_favour = mark.value == "+1";
  const bool own_clause = site.lead.empty();
  const bool after_prose = p.prose.found_in(site.before);
  const bool stands_apart = own_clause || site.lead.ends_with(':');
  if (in_favour && p.approves.found_in(site.before) && (closes || stands_apart))
    return Sense::plain;
  if (in_favour && closes && (own_clause || after_prose)) return Sense::plain;
  if (own_clause && (p.target.found_in(mark.rest) || (closes && p.objects.found_in(site.before)))) {
    return Sense::plain;
  }
  const bool might_be = in_favour || site.has_article || own_clause || after_prose ||
                        p.release_word.found_in(site.lead) || p.objects.found_in(site.lead) ||
                        p.first_person.found_in(site.lead);
  return might_be && (closes || stands_apart) ? Sense::doubtful : Sense::none;
}

/// A mark that the writer neither casts, nor denies, nor supposes.
Sense sense_of_unclaimed(const Site& site, const Mark& mark) {
  const Phrases& p = phrases();
  if (p.past.found_in(site.lead)) {
    return site.lead.starts_with("i ") && p.carries.found_in(mark.rest) ? Sense::firm : Sense::none;
  }
  // "A +1 was enough" speaks of a vote, and "+1 was able to build it" casts one.
  if (p.is_talked_of.found_in(mark.rest) || p.is_weighed.found_in(mark.rest) ||
      (site.has_article && p.is_subject.found_in(mark.rest))) {
    return Sense::none;
  }
  if (p.from_me.found_in(mark.rest)) return Sense::firm;
  // Only -1 is a common value in programs, of which "it is -1" may be said as well.
  const bool is_no_number = site.has_article || mark.has_label || mark.rest.starts_with("now") ||
                            (mark.has_sign && mark.value != "-1");
  if (p.it_is.found_in(site.lead) && is_no_number) return Sense::firm;
  if (p.about_the_count.found_in(site.before)) return Sense::none;
  if (p.one_more.found_in(site.lead) &&
      (mark.rest.starts_with("here") || site.lead.starts_with("here")))
    return Sense::firm;
  if (p.counted.found_in(site.lead)) {
    const bool might_be = p.first_person.found_in(site.lead) &&
                          (mark.has_label || site.has_article) && p.ends_here.found_in(mark.rest);
    return might_be ? Sense::doubtful : Sense::none;
  }

  return mark.leads ? Sense::plain : sense_of_stray(site, mark);
}

Sense sense_by_words(const Site& site, const Mark& mark) {
  const Phrases& p = phrases();
  if (p.denial.found_in(site.lead) || p.third_person.found_in(site.lead)) return Sense::none;
  const bool supposed =
      !site.lead.ends_with(':') && p.supposed.found_in(p.polite.replace(site.lead, ""));
  if (site.replaces || p.changes_to.found_in(site.lead))
    return supposed ? Sense::none : Sense::change;
  if (p.would_cast.found_in(site.lead)) return Sense::doubtful;
  if (p.casts.found_in(site.lead)) return Sense::firm;
  if (supposed) return Sense::none;
  return p.my.found_in(site.lead) ? sense_of_my(site, mark) : sense_of_unclaimed(site, mark);
}

/// Capital letters show the name of somebody who is neither in the thread nor on the roster.
bool names_a_stranger(const Site& site, const Setting& setting) {
  const Phrases& p = phrases();
  const std::string own = to_lower(setting.sender.substr(0, setting.sender.find(' ')));
  return (p.titled_before.found_in(site.cased_before) && !contains(site.before, own) &&
          !p.no_name.found_in(site.before) && !p.approves.found_in(site.before) &&
          !p.release_word.found_in(site.before)) ||
         (p.titled_after.found_in(site.cased_after) && !contains(site.after, own));
}

/// "+1 from NAME", "NAME: +1", "NAME asked me to pass on a +1".
bool is_reported(const Site& site, const Mark& mark, const Setting& setting) {
  const Phrases& p = phrases();
  if (p.passed_on.found_in(site.before) || p.for_another.found_in(mark.rest)) return true;
  if (mark.sense != Sense::plain && mark.sense != Sense::doubtful) return false;
  const auto from = p.from_whom.first(mark.rest);
  if (from && (names_another((*from)[1], setting) || p.from_others.found_in((*from)[1])))
    return true;
  if (names_another(site.lead, setting) || names_a_stranger(site, setting)) return true;
  return setting.names != nullptr && p.name_follows.found_in(mark.rest) &&
         setting.names->starts_with_other_in_full(mark.rest, setting.sender);
}

/// "+1 to that idea" is no vote, and "+1 for RC1" none on RC2.
void weigh_target(Mark& mark, const Setting& setting) {
  const Phrases& p = phrases();
  const auto target = p.target.first(mark.rest);
  if (!target) return;
  const std::string_view preposition = (*target)[1];
  const std::string_view object = (*target)[2];
  if (p.platform.found_in(object) || (mark.value == "-1" && p.fault.found_in(object))) return;
  const auto rc = rc_in(object);
  const auto version = p.version.first(object);
  const bool other_version = version && p.version.found_in(setting.subject) &&
                             !contains(setting.subject, version->front()) &&
                             p.release_object.found_in(object);
  if (p.earlier_candidate.found_in(object) || (rc && setting.rc && rc != setting.rc) ||
      other_version) {
    doubt(mark, "the vote is on another candidate");
  } else if (p.release_object.found_in(object) || preposition == "from" ||
             (mark.sense != Sense::plain && preposition == "on" && p.this_one.found_in(object)) ||
             (rc && !p.idea.found_in(object))) {
    return;
  } else if (!mark.has_label && (p.idea.found_in(object) || preposition == "to")) {
    mark.sense = Sense::none;
  } else if (p.idea.found_in(object) ||
             (!mark.has_label && !(version && contains(setting.subject, version->front())))) {
    doubt(mark, "it may be on something other than the release");
  }
}

void weigh_conditions(const Site& site, Mark& mark, const Setting& setting) {
  const Phrases& p = phrases();
  const std::string_view scope = after_last(p.fresh_start, site.before);
  const bool conditional =
      p.condition_before.found_in(p.idle_condition.replace(std::string(scope), "")) ||
      p.condition_after.found_in(p.idle_condition.replace(mark.rest, "")) ||
      (mark.value == "-1" && contains(scope, "otherwise"));
  const auto rc = rc_in(after_last(p.new_clause, site.before));
  const bool is_asked = (site.is_question && !mark.leads) ||
                        (setting.is_call && (conditional || p.instructs.found_in(site.before)));
  const bool is_promised =
      p.future.found_in(site.lead) && (conditional || p.later.found_in(mark.rest));
  const bool only_agrees =
      mark.sense == Sense::plain && !mark.has_label &&
      (p.agrees.found_in(site.before) || p.agrees.found_in(mark.rest.substr(0, 24)));
  if (is_asked || is_promised || only_agrees) {
    mark.sense = Sense::none;
  } else if (conditional || mark.rest.starts_with('?')) {
    doubt(mark, "the vote depends on a condition");
  } else if (rc && setting.rc && rc != setting.rc) {
    doubt(mark, "the vote is on another candidate");
  } else {
    weigh_target(mark, setting);
  }
}

void judge(const Site& site, Mark& mark, const Setting& setting) {
  const auto by_form = sense_by_form(site, mark);
  mark.sense = by_form ? *by_form : sense_by_words(site, mark);
  if (!mark.has_sign && !by_form && !mark.has_label && !phrases().ends_here.found_in(mark.rest) &&
      !phrases().from_me.found_in(mark.rest)) {
    mark.sense = Sense::none;
  }
  if (mark.sense == Sense::doubtful) mark.doubt = "it is not plain whether this is a vote";
  if (!by_form && mark.has_sign && is_reported(site, mark, setting)) {
    doubt(mark, "it reports somebody else's vote");
  } else if (!by_form && mark.sense != Sense::none) {
    weigh_conditions(site, mark, setting);
  }
  if (is_vote(mark) && !contains({"+1", "+0", "-0", "-1"}, mark.value)) {
    doubt(mark, mark.value + " is none of +1, +0, -0 and -1");
  }
}

}  // namespace

std::optional<int> rc_in(std::string_view text) {
  static const Regex rc(
      R"((?i)(?:(?:\b|[\d_])rc[ .#-]?|candidate (?:#|no\.? ?)?)(\d{1,4})(?:[^\d.]|\.\D|\.?$))");
  const auto match = rc.first(text);
  return match ? parse_integer<int>((*match)[1]) : std::nullopt;
}

bool is_unreal(std::string_view before) {
  const Phrases& p = phrases();
  const std::string scope(after_last(p.fresh_start, before));
  const std::string clause =
      p.polite.replace(std::string(after_last(p.clause_boundary, scope)), "");
  return p.condition_before.found_in(scope) || p.supposed.found_in(clause) ||
         p.denial.found_in(trim(clause));
}

std::vector<Mark> marks_in(std::string_view sentence, const Setting& setting) {
  const Phrases& p = phrases();
  const std::string lower = to_lower(sentence);
  const std::string_view text = lower;
  std::vector<Mark> marks;
  bool replaces = false;
  std::string_view rest = text;
  while (const auto match = p.mark.first(rest)) {
    const std::string_view value = match->front();
    const auto at = static_cast<std::size_t>(value.begin() - text.begin());
    rest = text.substr(at + value.size());
    Site site{.before = text.substr(at - std::min(at, reach), std::min(at, reach)),
              .after = rest.substr(0, reach),
              .cased_before = sentence.substr(at - std::min(at, reach), std::min(at, reach)),
              .cased_after = sentence.substr(at + value.size(), reach),
              .is_question = text.ends_with('?')};
    if ((value.size() > 2 && !p.odd.found_in(value)) || p.glued_before.found_in(site.before) ||
        p.glued_after.found_in(site.after)) {
      continue;
    }
    Mark mark{.value = value == "0" ? "+0" : std::string(value), .has_sign = value != "0"};
    read_surroundings(site, mark);
    site.replaces = replaces;
    const bool is_old = p.replaced_by.found_in(mark.rest);
    replaces = is_old && (p.is_mine.found_in(site.before) || mark.leads) && !is_unreal(site.before);
    if (!is_old) judge(site, mark, setting);
    if (mark.sense == Sense::plain && p.instead_of.found_in(mark.rest)) mark.sense = Sense::change;
    marks.push_back(std::move(mark));
  }
  return marks;
}

}  // namespace assay::release
