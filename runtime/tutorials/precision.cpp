// SPDX-License-Identifier: Apache-2.0
#include "tutorials/precision.h"

#include <algorithm>
#include <limits>
#include <map>
#include <set>

namespace oprt::tutorial {
namespace {

struct Guess {
  float score;
  const SceneObject* match;  ///< Null if no object is near enough.
};

const SceneObject* best_match(const SceneObject& detection, const SceneObjects& objects) {
  const SceneObject* best = nullptr;
  float largest = 0.5F;
  for (const SceneObject& object : objects) {
    const float overlap = box_overlap(detection, object);
    if (object.label == detection.label && overlap >= largest) {
      best = &object;
      largest = overlap;
    }
  }
  return best;
}

double average_precision(std::vector<Guess> guesses, int objects) {
  std::ranges::sort(guesses, std::greater(), &Guess::score);
  std::set<const SceneObject*> taken;
  std::vector<double> precisions;  // At each rise in recall.
  double seen = 0;
  for (const Guess& guess : guesses) {
    ++seen;
    if (guess.match != nullptr && taken.insert(guess.match).second) {
      precisions.push_back(static_cast<double>(taken.size()) / seen);
    }
  }
  double area = 0;
  double envelope = 0;
  for (; !precisions.empty(); precisions.pop_back()) {
    envelope = std::max(envelope, precisions.back());
    area += envelope / objects;
  }
  return area;
}

}  // namespace

double mean_average_precision(const std::vector<SceneObjects>& found,
                              const std::vector<SceneObjects>& truth) {
  std::map<int, int> counts;
  std::map<int, std::vector<Guess>> guesses;
  for (std::size_t i = 0; i < truth.size(); ++i) {
    for (const SceneObject& object : truth[i]) ++counts[object.label];
    for (const SceneObject& detection : found.at(i)) {
      if (detection.score >= 0)
        guesses[detection.label].push_back({detection.score, best_match(detection, truth[i])});
    }
  }
  if (counts.empty()) return std::numeric_limits<double>::quiet_NaN();
  double sum = 0;
  for (const auto& [label, count] : counts) sum += average_precision(guesses[label], count);
  return sum / static_cast<double>(counts.size());
}

}  // namespace oprt::tutorial
