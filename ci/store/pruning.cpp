// SPDX-License-Identifier: Apache-2.0
#include "ci/store/pruning.h"

#include <algorithm>
#include <array>
#include <ctime>

#include "ci/store/store.h"
#include "support/errors.h"

#include "support/removal.h"
#include "support/units.h"

namespace assay::ci {
namespace {

/// As `utc_now`, so that the two compare as text.
std::string days_ago(int days) {
  return utc_time(std::chrono::system_clock::to_time_t(std::chrono::system_clock::now() -
                                                       std::chrono::days(days)));
}

Strings runs_to_remove(Store& store, const Retention& retention) {
  const std::string oldest = retention.days ? days_ago(*retention.days) : "";
  int room = retention.runs.value_or(0);
  std::set<std::string> baselines;
  Strings unwanted;
  for (const auto& id : store.runs(true)) {
    const RunStart start = store.load_start(id);
    if (room > 0 || (retention.days && start.started > oldest)) {
      baselines.insert(start.baseline);
    } else if (!baselines.contains(id)) {
      unwanted.push_back(id);
    }
    if (start.purpose.empty() && start.repro_of.empty() && !start.list_only) --room;
  }
  return unwanted;
}

}  // namespace

Pruning prune_runs(const StateDir& state, const Retention& retention) {
  if (!fs::exists(state.database())) return {};
  const auto size = [&] {
    return size_on_disk(state.database()) + size_on_disk(state.reports(""));
  };
  const std::uintmax_t before = size();
  Store store(state.database());
  const Strings unwanted = runs_to_remove(store, retention);
  if (unwanted.empty()) return {};
  store.remove_runs(unwanted);
  for (const auto& id : unwanted) {
    remove_whole_tree(state.reports(id));
  }
  if (!fs::exists(state.reports("latest"))) fs::remove(state.reports("latest"));
  return {.runs = unwanted.size(), .freed = before - std::min(before, size())};
}

}  // namespace assay::ci
