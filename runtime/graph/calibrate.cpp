// SPDX-License-Identifier: Apache-2.0
#include "graph/calibrate.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/text.h"
#include "oprt/error.h"

namespace oprt::graph {
namespace {

constexpr std::size_t bins = 2048;

/// A plain background makes a spike in the histogram, which finer steps always seem to keep better.
/// Without this bound the spike would be bought with real values.
constexpr double most_clipped = 1e-4;

using Visit = std::function<void(ValueId, std::span<const float>)>;

void show_values(const Executable& executable, const std::vector<bool>& wanted,
                 const std::vector<Tensors>& batches, const Visit& visit) {
  const Executable::Observer observer = [&](ValueId id, TensorData& data) {
    if (!wanted[id]) return;
    visit(id, {static_cast<const float*>(data.storage.read_host()),
               static_cast<std::size_t>(data.shape.elements())});
  };
  for (const Tensors& batch : batches) executable.run(batch, &observer).front().wait();
}

void widen(Span& span, std::span<const float> values) {
  for (const float value : values) {
    if (!std::isfinite(value)) {
      throw Error(concat("quantize: a batch gives the value ", value, ", which int8 cannot hold"));
    }
    span.limit = std::max(span.limit, std::abs(value));
    span.is_signed = span.is_signed || value < 0;
  }
}

/// Zeros are left out, since every scale keeps them exactly.
void count(std::vector<double>& histogram, std::span<const float> values, double limit) {
  histogram.resize(bins);
  for (const float value : values) {
    if (value == 0) continue;
    ++histogram[std::min(static_cast<std::size_t>(std::abs(value) / limit * bins), bins - 1)];
  }
}

/// Between the histogram with `clipped` more in its last bin, and the histogram with the count of
/// each level spread evenly over the level's occupied bins.
double divergence(std::span<const double> kept, double clipped, std::size_t levels) {
  const double total = std::accumulate(kept.begin(), kept.end(), 0.0);
  const auto exact = [&](std::size_t bin) {
    return kept[bin] + (bin + 1 == kept.size() ? clipped : 0);
  };
  double sum = 0;
  for (std::size_t level = 0; level < levels; ++level) {
    const std::size_t begin = level * kept.size() / levels;
    const std::size_t end = (level + 1) * kept.size() / levels;
    double inside = 0;
    double occupied = 0;
    for (std::size_t bin = begin; bin < end; ++bin) {
      inside += kept[bin];
      occupied += exact(bin) > 0 ? 1 : 0;
    }
    for (std::size_t bin = begin; bin < end; ++bin) {
      if (exact(bin) == 0) continue;
      const double p = exact(bin) / (total + clipped);
      const double q = std::max(inside, 0.5) / occupied / total;  // Never impossible, only rare.
      sum += p * std::log(p / q);
    }
  }
  return sum;
}

}  // namespace

float Span::scale() const {
  const float step = limit / static_cast<float>(steps());
  return std::isnormal(step) ? step : 1;
}

std::size_t bins_to_keep(std::span<const double> histogram, std::size_t levels) {
  const double total = std::accumulate(histogram.begin(), histogram.end(), 0.0);
  std::size_t best = histogram.size();
  double least = std::numeric_limits<double>::infinity();
  double clipped = 0;
  for (std::size_t kept = histogram.size(); kept >= levels; --kept) {
    if (clipped > most_clipped * total) break;
    if (const double here = divergence(histogram.first(kept), clipped, levels); here < least) {
      least = here;
      best = kept;
    }
    clipped += histogram[kept - 1];
  }
  return best;
}

std::vector<Span> calibrate(const Executable& executable, const std::vector<bool>& wanted,
                            const std::vector<Tensors>& batches, Calibration method) {
  if (batches.empty()) throw Error("quantize: it needs at least one batch of typical inputs");
  std::vector<Span> spans(wanted.size());
  show_values(executable, wanted, batches,
              [&](ValueId id, std::span<const float> values) { widen(spans[id], values); });
  if (method == Calibration::min_max) return spans;

  std::vector<std::vector<double>> histograms(spans.size());
  show_values(executable, wanted, batches, [&](ValueId id, std::span<const float> values) {
    if (spans[id].limit > 0) count(histograms[id], values, spans[id].limit);
  });
  for (ValueId id = 0; id < spans.size(); ++id) {
    if (histograms[id].empty()) continue;
    const std::size_t kept = bins_to_keep(histograms[id], spans[id].steps() + 1);
    spans[id].limit *= static_cast<float>(kept) / bins;
  }
  return spans;
}

}  // namespace oprt::graph
