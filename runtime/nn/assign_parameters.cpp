// SPDX-License-Identifier: Apache-2.0
#include "core/tensor_data.h"
#include "core/text.h"
#include "nn/safetensors_header.h"
#include "oprt/error.h"
#include "oprt/nn/safetensors.h"
#include "oprt/ops/arithmetic.h"

namespace oprt::nn {
namespace {

/// Such as "; 7 missing: 'a', 'b', 'c', 'd', 'e' and 2 more".
std::string list(std::string_view kind, const std::vector<std::string>& items) {
  constexpr std::size_t most = 5;
  if (items.empty()) return "";
  std::string text = concat("; ", items.size(), " ", kind, ": ", items.front());
  for (std::size_t i = 1; i < items.size() && i < most; ++i) text += concat(", ", items[i]);
  return items.size() > most ? concat(text, " and ", items.size() - most, " more") : text;
}

bool fits(const Tensor& given, const Tensor& wanted) {
  const bool converts = is_floating(given.dtype()) && is_floating(wanted.dtype());
  return given.shape() == wanted.shape() && (converts || given.dtype() == wanted.dtype());
}

void require_match(const Parameters& network, const Parameters& source,
                   const LoadOptions& options) {
  std::vector<std::string> missing;
  std::vector<std::string> misshapen;
  std::vector<std::string> extra;
  for (const auto& [name, wanted] : network) {
    if (!wanted.defined())
      throw Error(concat("the network's ", in_quotes(name), " is not defined"));
    const auto found = source.find(name);
    if (found == source.end() || !found->second.defined()) {
      missing.push_back(in_quotes(name));
    } else if (const Tensor& given = found->second; !fits(given, wanted)) {
      misshapen.push_back(concat(in_quotes(name), " is ", given.dtype(), " ", given.shape(),
                                 " instead of ", wanted.dtype(), " ", wanted.shape()));
    }
  }
  for (const auto& [name, given] : source) {
    const bool is_used = network.contains(name) || name.ends_with("num_batches_tracked");
    if (!is_used && !options.allow_extra) extra.push_back(in_quotes(name));
  }
  const std::string faults =
      concat(list("missing", missing), list("misshapen", misshapen), list("extra", extra));
  if (!faults.empty()) throw Error(concat("the parameters do not fit the network", faults));
}

}  // namespace

void assign_parameters(const Parameters& network, const Parameters& source,
                       const LoadOptions& options) {
  require_match(network, source, options);
  // Whatever can fail comes before the first write.
  Parameters values;
  for (const auto& [name, target] : network) {
    require_writable(in_quotes(name), *TensorData::of(target));
    const Tensor value = stop_gradient(source.at(name));
    values[name] = value.dtype() == target.dtype() ? value : cast(value, target.dtype());
  }
  for (const auto& [name, value] : values) value.wait();
  for (const auto& [name, target] : network)
    write_in_place(in_quotes(name), target, values.at(name));
}

}  // namespace oprt::nn
