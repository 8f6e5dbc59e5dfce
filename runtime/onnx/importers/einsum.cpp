// SPDX-License-Identifier: Apache-2.0
#include <algorithm>

#include "onnx/importers/tensors.h"
#include "oprt/ops/index.h"
#include "oprt/ops/product.h"
#include "oprt/ops/reduce.h"
#include "oprt/ops/shape.h"

// Einsum as a chain of matrix products, from left to right.

namespace oprt::onnx {
namespace {

/// A letter for each axis.
using Labels = std::string;

/// Labels for the axes that "..." stands for. They line up at the end, as in broadcasting.
constexpr std::string_view hidden_labels = "0123456789:;";
static_assert(hidden_labels.size() == Shape::max_rank);

struct Term {
  Tensor tensor;
  Labels labels;

  Index length(char label) const { return tensor.shape()[labels.find(label)]; }

  /// With its axes in this order.
  Tensor arranged(const Labels& order) const {
    if (order == labels) return tensor;
    Axes axes;
    for (const char label : order) axes.push_back(static_cast<Index>(labels.find(label)));
    return transpose(tensor, axes);
  }

  Integers lengths(const Labels& wanted) const {
    Integers found;
    for (const char label : wanted) found.push_back(length(label));
    return found;
  }
};

bool has(const Labels& labels, char label) {
  return labels.find(label) != Labels::npos;
}

Labels among(Labels labels, const Labels& others, bool wanted = true) {
  std::erase_if(labels, [&](char label) { return has(others, label) != wanted; });
  return labels;
}

/// The labels of `text`, with "..." written out as `hidden` axes.
Labels read_labels(std::string text, Index hidden) {
  const std::size_t dots = text.find("...");
  if (dots != std::string::npos) text.erase(dots, 3);
  const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
  if (!std::ranges::all_of(text, is_letter))
    throw Error(concat(quote(text), " is not all letters"));
  if (dots != std::string::npos && hidden > 0) {
    text.insert(dots, hidden_labels.substr(hidden_labels.size() - hidden));
  }
  return text;
}

/// Where a label comes twice, keeps the diagonal.
Term without_repeats(Term term) {
  for (std::size_t second = 0; second < term.labels.size(); ++second) {
    const char label = term.labels[second];
    const std::size_t first = term.labels.find(label);
    if (first == second) continue;
    const Index length = term.length(label);
    if (term.tensor.shape()[second] != length) {
      throw Error(concat(term.tensor.shape(), " has no diagonal for ", quote(term.labels)));
    }
    Integers lengths = lengths_of(term.tensor);
    lengths[second] = 1;
    const Tensor places = aligned(positions(length), term.tensor, static_cast<Index>(first));
    const auto axis = static_cast<Index>(second);
    term.tensor =
        squeeze(take_along(term.tensor, broadcast_to(places, Shape(lengths)), axis), {axis});
    term.labels.erase(second--, 1);
  }
  return term;
}

/// Sums over the labels that are not `needed`.
Term summed(const Term& term, const Labels& needed) {
  Axes axes;
  for (Index axis = 0; axis < std::ssize(term.labels); ++axis) {
    if (!has(needed, term.labels[axis])) axes.push_back(axis);
  }
  return axes.empty() ? term : Term{sum(term.tensor, {.axes = axes}), among(term.labels, needed)};
}

/// Stretches its axes of length 1 to those of `other`.
Term stretched(const Term& term, const Term& other) {
  Integers lengths = lengths_of(term.tensor);
  for (const char label : among(term.labels, other.labels)) {
    if (term.length(label) == 1) lengths[term.labels.find(label)] = other.length(label);
  }
  if (lengths == lengths_of(term.tensor)) return term;
  return {broadcast_to(term.tensor, Shape(lengths)), term.labels};
}

Term contracted(const Term& left, const Term& right, const Labels& needed) {
  const Term a = stretched(summed(left, right.labels + needed), right);
  const Term b = stretched(summed(right, left.labels + needed), left);
  const Labels shared = among(a.labels, b.labels);
  if (a.lengths(shared) != b.lengths(shared)) {
    throw Error(concat(quote(shared), " is both ", a.lengths(shared), " and ", b.lengths(shared)));
  }
  const Labels batch = among(shared, needed);
  const Labels inner = among(shared, needed, false);
  const Labels rows = among(a.labels, shared, false);
  const Labels columns = among(b.labels, shared, false);
  const auto matrices = [&](const Term& term, const Labels& down, const Labels& across) {
    const auto size = [&](const Labels& labels) { return Shape(term.lengths(labels)).elements(); };
    return as_shape(term.arranged(batch + down + across), {size(batch), size(down), size(across)});
  };
  Integers lengths = a.lengths(batch + rows);
  for (const Index length : b.lengths(columns)) lengths.push_back(length);
  const Tensor products = matmul(matrices(a, rows, inner), matrices(b, inner, columns));
  return {as_shape(products, lengths), batch + rows + columns};
}

std::vector<Term> read_terms(const Node& node, std::string_view text) {
  const std::size_t count = node.all_inputs().size();
  if (std::cmp_not_equal(std::ranges::count(text, ',') + 1, count)) {
    throw Error(concat("does not fit ", count, " inputs"));
  }
  std::vector<Term> terms;
  for (std::size_t i = 0; i < count; ++i) {
    const Tensor x = node.floating_input(i);
    const std::string part(text.substr(0, text.find(',')));
    text.remove_prefix(std::min(part.size() + 1, text.size()));
    terms.push_back({x, read_labels(part, rank_of(x) - std::ssize(read_labels(part, 0)))});
    if (terms.back().labels.size() != x.shape().rank()) {
      throw Error(concat(quote(part), " does not fit ", x.shape()));
    }
  }
  return terms;
}

/// Without an arrow: the hidden axes, then the letters that come once, in order.
Labels output_labels(const std::vector<Term>& terms, std::optional<std::string> text) {
  Labels all;
  for (const Term& term : terms) all += term.labels;
  const Labels hidden = among(Labels(hidden_labels), all);
  if (!text) {
    Labels once = among(all, hidden, false);
    std::erase_if(once, [&](char label) { return std::ranges::count(all, label) > 1; });
    std::ranges::sort(once);
    return hidden + once;
  }
  Labels labels = read_labels(*text, std::ssize(hidden));
  for (const char label : labels) {
    if (!has(all, label) || std::ranges::count(labels, label) > 1) {
      throw Error(concat("the inputs cannot give ", quote(*text)));
    }
  }
  return labels;
}

Tensor evaluate_equation(const Node& node, std::string equation) {
  std::erase(equation, ' ');
  const std::size_t arrow = equation.find("->");
  const std::vector<Term> terms = read_terms(node, equation.substr(0, arrow));
  const Labels output = output_labels(
      terms, arrow == std::string::npos ? std::nullopt : std::optional(equation.substr(arrow + 2)));
  Term result = without_repeats(terms.front());
  for (std::size_t i = 1; i < terms.size(); ++i) {
    Labels needed = output;
    for (std::size_t later = i + 1; later < terms.size(); ++later) needed += terms[later].labels;
    result = contracted(result, without_repeats(terms[i]), needed);
  }
  return summed(result, output).arranged(output);
}

Tensors einsum(const Node& node) {
  const std::string equation = node.text("equation");
  return {at_place(concat("equation ", quote(equation)),
                   [&] { return evaluate_equation(node, equation); })};
}

constexpr auto table = std::to_array<Importer>({
    {"Einsum", einsum, 64, "equation"},
});

}  // namespace

Importers einsum_importers() {
  return table;
}

}  // namespace oprt::onnx
