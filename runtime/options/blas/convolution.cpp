// SPDX-License-Identifier: Apache-2.0
// Each group of each sample is a matrix product: responses = weight x columns.

#include <algorithm>

#include "backends/size_guard.h"
#include "core/parallel.h"
#include "options/blas/columns.h"
#include "options/blas/kernels.h"

namespace oprt::blas {
namespace {

/// Its parts are the groups of all samples, in the order of memory.
struct Problem : ops::ConvolutionGeometry {
  Index parts() const { return batch * groups; }
  Index images_at(Index part) const { return part * channels_per_group() * input_area(); }
  Index responses_at(Index part) const { return part * filters_per_group() * output_area(); }
  Index weight_at(Index part) const { return part % groups * filters_per_group() * filter_size(); }
  Index cost(Index positions) const {
    return product_cost(filters_per_group() + 8, positions, filter_size());
  }
};

bool takes(const Problem& p, const Call& call) {
  return call.is_float32() && fits_32_bits(call) && fits_32_bits(p);
}

/// Null if it was left out.
const float* optional_input(const Call& call, std::size_t index) {
  return index < call.inputs.size() ? call.input(index).data() : nullptr;
}

void activate(std::span<float> values, const ops::UnaryFunction& function) {
  if (function.kind == ops::UnaryFunction::Kind::relu) {
    for (float& y : values) y = y < 0 ? 0 : y;
  } else if (function.kind != ops::UnaryFunction::Kind::identity) {
    for (float& y : values) y = static_cast<float>(function.value(y));
  }
}

void finish(std::span<float> values, float bias, const float* addend,
            const ops::Epilogue& epilogue) {
  for (float& y : values) y += bias;
  const float addend_scale = epilogue.addend_scale;
  if (addend) {
    for (float& y : values) y += addend_scale * *addend++;
  }
  activate(values, epilogue.activation);
}

bool respond(const Problem& p, const ops::Epilogue& epilogue, const Call& call) {
  if (!takes(p, call) || epilogue.output_scale != 1) return false;
  const float* const x = call.input(0).data();
  const float* const weight = call.input(1).data();
  const float* const bias = optional_input(call, 2);
  const float* const addend = optional_input(call, 3);
  const std::span<float> y = call.output();
  const Tiling tiles(p);
  const Index filters = p.filters_per_group();
  parallel_for(p.parts() * tiles.count(), p.cost(tiles.width()), [&](Index begin, Index end) {
    Columns columns(p);
    for (Index job = begin; job < end; ++job) {
      const Index part = job / tiles.count();
      const Tile tile = tiles[job % tiles.count()];
      const Index start = p.responses_at(part) + tile.first;
      multiply(filters, tile.count, p.filter_size(), {weight + p.weight_at(part), p.filter_size()},
               columns.gather(x + p.images_at(part), tile), {&y[start], p.output_area()});
      for (Index f = 0; f < filters && bias != nullptr; ++f) {
        const Index row = start + f * p.output_area();
        finish(y.subspan(row, tile.count), bias[part % p.groups * filters + f],
               addend ? addend + row : nullptr, epilogue);
      }
    }
  });
  return true;
}

/// Adds the samples from `first` to before `last` into the gradient of one group's weight.
void add_samples(const Problem& p, const Call& call, Index group, Index first, Index last,
                 float* gradient) {
  const float* const x = call.input(0).data();
  const float* const responses = call.input(1).data();
  const Tiling tiles(p);
  Columns columns(p);
  for (Index part = first * p.groups + group; part < last * p.groups; part += p.groups) {
    for (Index t = 0; t < tiles.count(); ++t) {
      const Factor windows = columns.gather(x + p.images_at(part), tiles[t]);
      multiply(p.filters_per_group(), p.filter_size(), tiles[t].count,
               {responses + p.responses_at(part) + tiles[t].first, p.output_area()},
               {windows.data, windows.row_step, true}, {gradient, p.filter_size(), true});
    }
  }
}

}  // namespace

bool convolution(const ops::Convolution& op, const Call& call) {
  return respond({op.geometry(call)}, {}, call);
}

bool fused_convolution(const ops::FusedConvolution& op, const Call& call) {
  return respond({op.geometry(call)}, op.epilogue(), call);
}

bool transposed_convolution(const ops::TransposedConvolution& op, const Call& call) {
  const Problem p{op.geometry(call)};
  if (!takes(p, call)) return false;
  const float* const responses = call.input(0).data();
  const float* const weight = call.input(1).data();
  const float* const bias = optional_input(call, 2);
  float* const images = call.output().data();
  const Tiling tiles(p);
  const Index channels = p.channels_per_group();
  // The tiles of a part add to the same pixels, so they stay on one thread.
  parallel_for(p.parts(), p.cost(p.output_area()), [&](Index begin, Index end) {
    Columns columns(p);
    for (Index part = begin; part < end; ++part) {
      float* const image = images + p.images_at(part);
      for (Index c = 0; c < channels; ++c) {
        std::fill_n(image + c * p.input_area(), p.input_area(),
                    bias ? bias[part % p.groups * channels + c] : 0.0F);
      }
      for (Index t = 0; t < tiles.count(); ++t) {
        multiply(p.filter_size(), tiles[t].count, p.filters_per_group(),
                 {weight + p.weight_at(part), p.filter_size(), true},
                 {responses + p.responses_at(part) + tiles[t].first, p.output_area()},
                 columns.space(tiles[t]));
        columns.scatter(image, tiles[t]);
      }
    }
  });
  return true;
}

bool weight_gradient(const ops::ConvolutionWeightGradient& op, const Call& call) {
  const Problem p{op.geometry(call)};
  if (!takes(p, call)) return false;
  const std::span<float> gradient = call.output();
  const Index size = std::ssize(gradient);
  // Each share of the batch has a sum of its own, so the order of the additions is fixed.
  const Index shares = std::min(p.batch, std::clamp<Index>((Index{1} << 24U) / size, 1, 8));
  const Block block(shares * gradient.size_bytes());
  auto* const sums = block.get<float>();
  std::fill_n(sums, shares * size, 0.0F);
  parallel_for(
      shares * p.groups, p.cost(p.batch / shares * p.output_area()), [&](Index begin, Index end) {
        for (Index job = begin; job < end; ++job) {
          const Index share = job / p.groups;
          add_samples(p, call, job % p.groups, p.batch * share / shares,
                      p.batch * (share + 1) / shares, sums + share * size + p.weight_at(job));
        }
      });
  std::copy_n(sums, size, gradient.begin());
  for (Index share = 1; share < shares; ++share) {
    for (Index i = 0; i < size; ++i) gradient[i] += sums[share * size + i];
  }
  return true;
}

}  // namespace oprt::blas
