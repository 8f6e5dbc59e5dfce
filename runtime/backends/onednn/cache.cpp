// SPDX-License-Identifier: Apache-2.0
#include "backends/onednn/cache.h"

#include <list>
#include <optional>
#include <unordered_map>
#include <utility>

#include "ops/windows.h"

namespace oprt::onednn {
namespace {

class Cache {
 public:
  std::optional<PlanPtr> find(std::string_view key) {
    const std::scoped_lock lock(mutex_);
    const auto found = index_.find(key);
    if (found == index_.end()) return std::nullopt;
    entries_.splice(entries_.begin(), entries_, found->second);
    return found->second->plan;
  }

  void keep(std::string_view key, const PlanPtr& plan) {
    const std::scoped_lock lock(mutex_);
    if (index_.contains(key)) return;  // Another thread was quicker.
    entries_.push_front({std::string(key), plan});
    index_.emplace(entries_.front().key, entries_.begin());
    if (entries_.size() <= cache_capacity) return;
    index_.erase(entries_.back().key);
    entries_.pop_back();
  }

 private:
  struct Entry {
    std::string key;
    PlanPtr plan;
  };

  std::mutex mutex_;
  std::list<Entry> entries_;  ///< The latest used first.
  std::unordered_map<std::string_view, std::list<Entry>::iterator> index_;
};

/// Never destroyed, because oneDNN's own statics may be gone by then.
Cache& cache() {
  static auto* const instance = new Cache;
  return *instance;
}

}  // namespace

void Key::start(std::string_view family) {
  bytes_.reserve(room_.size() - 64);
  bytes_ += family;
  bytes_ += '\0';
}

void Key::append(const void* data, std::size_t size) {
  bytes_.append(static_cast<const char*>(data), size);
}

void Key::add(const Shape& shape) {
  add(shape.rank());
  append(shape.begin(), shape.rank() * sizeof(Index));
}

void Key::add(const Call& call) {
  for (const auto* tensors : {&call.inputs, &call.outputs}) {
    add(tensors->size());
    for (const TensorDataPtr& tensor : *tensors) {
      add(tensor->shape);
      add(tensor->dtype);
    }
  }
}

void Key::add(const FormatPtr& format) {
  add(format ? format->serial() : 0);
}

void Key::add(const Eltwise& function) {
  add(function.algorithm);
  add(function.alpha);
  add(function.beta);
}

void Key::add(const ops::Windows& windows) {
  for (int i = 0; i < windows.rank; ++i) append(&windows.axis(i), sizeof(ops::Slide));
}

void Key::add(std::span<const float> values) {
  add(values.size());
  if (!values.empty()) append(values.data(), values.size_bytes());
}

PlanPtr cached(const Key& key, FunctionRef<Choice()> choose) {
  if (std::optional<PlanPtr> found = cache().find(key.bytes())) return std::move(*found);
  Choice choice = choose();
  PlanPtr plan = choice ? std::make_shared<Plan>(std::move(choice)) : nullptr;
  cache().keep(key.bytes(), plan);
  return plan;
}

}  // namespace oprt::onednn
