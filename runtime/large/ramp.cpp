// SPDX-License-Identifier: Apache-2.0
#include "large/ramp.h"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "core/parallel.h"
#include "core/tensor_data.h"

namespace oprt::large {
namespace {

namespace fs = std::filesystem;

/// The number after the word `key`, or the first of the file.
Index number_in(const fs::path& path, std::string_view key, Index fallback) {
  std::ifstream file(path);
  for (std::string word; word != key && file >> word;) {
  }
  Index number = 0;
  return file >> number ? number : fallback;
}

Index room_in_control_groups() {
  std::ifstream groups("/proc/self/cgroup");
  Index room = number_in("/sys/fs/cgroup/memory/memory.limit_in_bytes", "", INT64_MAX);
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::/")) continue;
    for (fs::path group = line.substr(3);; group = group.parent_path()) {
      const fs::path folder = "/sys/fs/cgroup" / group.relative_path();
      room = std::min(room, number_in(folder / "memory.max", "", INT64_MAX) -
                                number_in(folder / "memory.stat", "anon", 0));
      if (!group.has_relative_path()) break;
    }
  }
  return room;
}

}  // namespace

Tensor Ramp::tensor(const std::vector<Index>& inner) const {
  std::vector<Index> lengths = inner;
  lengths.insert(lengths.begin(), size() / Shape(inner).elements());
  const auto data = std::make_shared<TensorData>(Shape(lengths), DType::float16);
  auto* const values = static_cast<std::uint16_t*>(data->storage.write_host());
  parallel_for(size(), 1, [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      // Copying the tooth before is many times faster than rounding.
      const bool repeats = i - begin >= period && (i & (edge_ / 2 - 1)) >= period;
      values[i] = repeats ? values[i - period] : to_half((*this)[i]);
    }
  });
  return TensorData::handle(data);
}

std::vector<Index> Ramp::probes() const {
  constexpr Index reach = 20;
  std::vector<Index> positions;
  for (const Index centre : {reach, edge_ / 2, edge_, size() - reach}) {
    for (Index i = centre - reach; i < centre + reach; ++i) positions.push_back(i);
  }
  for (Index i = 0; i < size(); i += size() / 97) positions.push_back(i);
  return positions;
}

std::vector<double> peek(const Tensor& tensor, const std::vector<Index>& positions) {
  tensor.wait();
  const Reader reader = TensorData::of(tensor)->reader();
  std::vector<double> values(positions.size());
  std::ranges::transform(positions, values.begin(), [&](Index i) { return reader[i]; });
  return values;
}

Index available_memory() {
  return std::min(number_in("/proc/meminfo", "MemAvailable:", 0) * 1024, room_in_control_groups());
}

}  // namespace oprt::large
