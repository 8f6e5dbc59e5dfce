// SPDX-License-Identifier: Apache-2.0
#include "matrix/settings/mapping.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "matrix/cells/rows.h"
#include "matrix/settings/lines.h"
#include "matrix/settings/uses.h"
#include "matrix/terms.h"
#include "support/secrets.h"

namespace assay::matrix {
namespace {

/// A spelling that equal values share.
std::string canonical(std::string_view value) {
  value = trim(value);
  if (value.size() >= 2 && contains("\"'", value.substr(0, 1)) && value.back() == value.front()) {
    value = value.substr(1, value.size() - 2);
  }
  std::string text = to_lower(join(make::words_of(value), " "));
  if (contains(Strings{"on", "yes", "true"}, text)) return "1";
  if (contains(Strings{"off", "no", "false"}, text)) return "0";
  return text;
}

using Places = std::vector<AxisValues>;

/// What one setting asks of the axes through one use.
struct Wish {
  const Setting* setting = nullptr;
  Places places;  ///< Any of them will do. Never empty.
  /// The places do not set the variable, but all others give it another value.
  bool is_indirect = false;
  bool is_partial = false;  ///< Some values of the axis do not set the variable.

  /// Where wishes clash, the lowest wins.
  auto rank() const {
    return std::tuple(is_indirect, trim(setting->value).empty(), is_partial, -setting->line);
  }
};

std::optional<Wish> wish_of(const Setting& setting, const Use& use) {
  const std::string value = canonical(setting.value);
  Places equal;
  Places silent;
  for (const Use::Case& one : use.cases) {
    if (one.values.empty()) silent.push_back(one.where);
    if (std::ranges::find(one.values, value, canonical) != one.values.end()) {
      equal.push_back(one.where);
    }
  }
  if (!equal.empty()) return Wish{&setting, equal, false, !silent.empty()};
  // Only a switch has just one other state, for the values that leave it alone to stand for.
  if (silent.empty() || (value != "0" && value != "1")) return std::nullopt;
  return Wish{&setting, silent, true, true};
}

/// The first cell of the matrix that the terms allow.
std::optional<Cell> first_cell(const Matrix& matrix, const Terms& terms) {
  const Selector wanted{.alternatives = {terms}};
  std::vector<Row> rows;
  if (const Space space = space_of(matrix, wanted); space.count() > 0) {
    Row& row = rows.emplace_back(matrix.axes.size(), unset);
    for (std::size_t axis = 0; axis < row.size(); ++axis) {
      row[axis] = 0;
      while (!space.allows(row, axis)) ++row[axis];
    }
  }
  for (const Cell& cell : matrix.include) {
    if (wanted.matches(cell)) rows.push_back(row_of(matrix, cell));
  }
  if (rows.empty()) return std::nullopt;
  return cell_of(matrix, std::ranges::min(rows));
}

Terms terms_of(const Matrix& matrix, const Strings& texts) {
  const std::vector<Terms> choices = read_choices(matrix, texts);
  const auto has_several = [](const auto& term) { return term.second.size() > 1; };
  if (choices.size() > 1 || std::ranges::any_of(choices[0], has_several)) {
    throw UserError({.cause = "--cell-from makes one cell, so --cell can give an axis one value",
                     .hint = "leave out the other values"});
  }
  return choices[0];
}

class Mapper {
 public:
  Mapper(const Project& project, const Settings& settings, const Request& request)
      : project_(project),
        settings_(settings),
        uses_(project),
        allowed_(terms_of(project.matrix, request.cells)) {
    for (const auto& term : allowed_) deciders_[term.first] = "--cell";
    for (const Setting& setting : settings.values) {
      if (!setting.unknown.empty()) continue;
      for (const Use& use : uses_.of(setting.name)) {
        auto wish = use.is_fixed() ? std::nullopt : wish_of(setting, use);
        if (wish) wishes_.push_back(std::move(*wish));
      }
    }
    std::ranges::sort(wishes_, {}, &Wish::rank);
    for (const Wish& wish : wishes_) grant(wish);
    mapping_.cell = choose_cell(request.plan);
  }

  Mapping finish() {
    for (const Setting& setting : settings_.values) judge(setting);
    if (wishes_.empty() && mapping_.mapped.empty()) fail_unmapped();
    for (const auto& value : mapping_.cell.values) {
      if (!allowed_.contains(value.first) || allowed_[value.first].size() > 1) {
        mapping_.defaults.push_back(value);
      }
    }
    return std::move(mapping_);
  }

 private:
  std::string shown(const std::string& name, const std::string& value) const {
    const Masker masker(project_.secrets);
    if (masker.is_secret(name, value)) return "***";
    return shorten(masker.mask(join(make::words_of(value), " ")), 60);
  }

  std::string shown(const Setting& setting) const {
    return setting.name + "=" + shown(setting.name, setting.value);
  }

  /// Narrows the axes to the wish, unless an earlier one has ruled it out.
  void grant(const Wish& wish) {
    const auto is_allowed = [&](const auto& value) {
      const auto term = allowed_.find(value.first);
      return term == allowed_.end() || contains(term->second, value.second);
    };
    Terms left;
    for (const AxisValues& place : wish.places) {
      if (!std::ranges::all_of(place, is_allowed)) continue;
      for (const auto& [axis, value] : place) {
        if (!contains(left[axis], value)) left[axis].push_back(value);
      }
    }
    for (auto& [axis, values] : left) {
      if (allowed_[axis].size() != values.size()) deciders_[axis] = shown(*wish.setting);
      allowed_[axis] = std::move(values);
    }
  }

  Cell choose_cell(const std::string& plan) const {
    const Matrix& matrix = project_.matrix;
    const auto cell = first_cell(matrix, allowed_);
    if (!cell) fail_excluded();
    if (plan.empty()) return *cell;
    const Strings terms = allowed_.empty() ? Strings() : Strings{describe(matrix, allowed_)};
    return list_cells(project_, {.plan = plan, .cells = terms}).front();
  }

  [[noreturn]] void fail_excluded() const {
    Terms needed = allowed_;
    for (const auto& term : allowed_) {
      needed.erase(term.first);
      if (first_cell(project_.matrix, needed)) needed.insert(term);
    }
    Strings causes;
    for (const auto& term : needed) {
      causes.push_back(
          fmt::format("{} (from {})", describe(project_.matrix, {term}), deciders_.at(term.first)));
    }
    throw UserError({.place = {.file = settings_.file},
                     .cause = "the matrix excludes " + join(causes, " with "),
                     .hint = "give one of these axes another value with --cell AXIS=VALUE"});
  }

  [[noreturn]] void fail_unmapped() const {
    Strings reasons;
    Strings aliens;
    for (const auto& entry : mapping_.unmapped) {
      if (entry.is_alien) {
        aliens.push_back(entry.name);
      } else {
        reasons.push_back(fmt::format("{}: {}", entry.name, entry.reason));
      }
    }
    if (!aliens.empty())
      reasons.push_back("the project file has no use for " + list_some(aliens, 8));
    throw UserError(
        {.place = {.file = settings_.file},
         .cause = reasons.empty() ? "there is no setting in it, such as 'USE_CUDA = 1'"
                                  : "no setting maps to an axis; " + list_some(reasons, 6, "; "),
         .hint = "choose the cell with --cell instead; docs/cell-from.md says how settings map"});
  }

  bool holds(const AxisValues& place) const {
    return std::ranges::all_of(place, [&](const auto& value) {
      return mapping_.cell.value_of(value.first) == value.second;
    });
  }

  /// What became of a setting in one use: whether the cell has it, and the words for that.
  std::pair<bool, std::string> outcome(const Setting& setting, const Use& use) const {
    const auto wish = wish_of(setting, use);
    const Use::Case& own =
        *std::ranges::find_if(use.cases, [&](const auto& one) { return holds(one.where); });
    if (use.is_fixed()) {
      if (wish) return {true, "is as in the project file"};
      return {false, fmt::format("the project file fixes it at '{}'",
                                 shown(setting.name, own.values.front()))};
    }
    if (!wish) return {false, lack(setting, use)};
    if (std::ranges::find(wish->places, own.where) != wish->places.end()) {
      return {true, "gives " + to_string(own.where) +
                        (wish->is_indirect ? ", which leaves it at its default" : "")};
    }
    Strings rivals;
    for (const auto& value : own.where) {
      const std::string rival =
          deciders_.contains(value.first) ? deciders_.at(value.first) : "the default";
      if (!contains(rivals, rival)) rivals.push_back(rival);
    }
    return {false, fmt::format("it asks for {}, but {} gives {}", to_string(wish->places[0]),
                               join(rivals, " with "), to_string(own.where))};
  }

  std::string lack(const Setting& setting, const Use& use) const {
    if (trim(setting.value).empty()) return "it is empty, which does not say what was built";
    Strings axes;
    for (const auto& value : use.cases[0].where) axes.push_back(value.first);
    Strings values;
    for (const Use::Case& one : use.cases) {
      for (const auto& value : one.values) values.push_back("'" + shown(setting.name, value) + "'");
    }
    return fmt::format("axis {} has no such value, only {}", join(axes, " with "),
                       list_some(values, 8));
  }

  void judge(const Setting& setting) {
    std::vector<Use> uses = uses_.of(setting.name);
    std::erase_if(uses, [&](const Use& use) {
      return use.is_fixed() && !use.condition.holds(mapping_.cell);
    });
    Mapping::Unmapped entry{.name = setting.name, .is_alien = uses.empty()};
    if (!setting.unknown.empty()) {
      entry.reason = "unknown, as it depends on " + setting.unknown;
    } else if (uses.empty()) {
      entry.reason = "not used by the project file";
    } else {
      // One use that differs is enough for the cell not to be the user's build.
      const auto worst = std::ranges::min(uses, {}, [&](const Use& use) {
        return std::tuple(!use.condition.holds(mapping_.cell), outcome(setting, use).first);
      });
      const auto [is_kept, words] = outcome(setting, worst);
      if (is_kept) {
        mapping_.mapped.push_back(shown(setting) + " " + words);
        return;
      }
      entry.reason = words;
      entry.value = shown(setting.name, setting.value);
    }
    mapping_.unmapped.push_back(std::move(entry));
  }

  const Project& project_;
  const Settings& settings_;
  Uses uses_;
  Terms allowed_;
  std::map<std::string, std::string> deciders_;  ///< By axis: what narrowed it last.
  std::vector<Wish> wishes_;
  Mapping mapping_;
};

}  // namespace

Mapping map_settings(const Project& project, const Settings& settings, const Request& request) {
  return Mapper(project, settings, request).finish();
}

}  // namespace assay::matrix
