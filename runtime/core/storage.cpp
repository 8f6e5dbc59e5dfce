// SPDX-License-Identifier: Apache-2.0
#include "core/storage.h"

#include <utility>

namespace oprt {

void* Storage::fresh_host() {
  if (!host_) host_ = Block(bytes_);
  if (host_is_fresh_) return host_.get();
  if (!packed_.empty()) {
    packed_.front().layout->unpack(packed_.front().block.get(), host_.get());
  } else if (device_is_fresh_) {
    device_->download(host_.get());
  }
  host_is_fresh_ = true;
  return host_.get();
}

Storage::Packed& Storage::fresh_packed(const LayoutPtr& layout) {
  for (Packed& packed : packed_) {
    if (packed.layout == layout || packed.layout->equals(*layout)) return packed;
  }
  Block block(layout->bytes());
  if (host_is_fresh_ || packed_.empty() ||
      !layout->repack(*packed_.front().layout, packed_.front().block.get(), block.get())) {
    layout->pack(fresh_host(), block.get());
  }
  return packed_.emplace_back(Packed{layout, std::move(block)});
}

void Storage::outdate() {
  packed_.clear();
  host_is_fresh_ = device_is_fresh_ = written_packed_ = false;
}

const void* Storage::read_host() {
  const std::scoped_lock lock(mutex_);
  return fresh_host();
}

const void* Storage::read_device(DeviceAllocator allocate) {
  const std::scoped_lock lock(mutex_);
  if (!device_) device_ = allocate(bytes_);
  if (!device_is_fresh_) device_->upload(fresh_host());
  device_is_fresh_ = true;
  return device_->address();
}

const void* Storage::read_packed(const LayoutPtr& layout) {
  const std::scoped_lock lock(mutex_);
  return fresh_packed(layout).block.get();
}

void* Storage::write_host() {
  const std::scoped_lock lock(mutex_);
  outdate();
  return fresh_host();
}

void* Storage::write_device(DeviceAllocator allocate) {
  const std::scoped_lock lock(mutex_);
  if (!device_) device_ = allocate(bytes_);
  outdate();
  device_is_fresh_ = true;
  return device_->address();
}

void* Storage::write_packed(const LayoutPtr& layout) {
  const std::scoped_lock lock(mutex_);
  outdate();
  host_ = {};
  packed_.push_back({layout, Block(layout->bytes())});
  written_packed_ = true;
  return packed_.front().block.get();
}

void* Storage::modify_host() {
  const std::scoped_lock lock(mutex_);
  fresh_host();
  outdate();
  return fresh_host();
}

LayoutPtr Storage::written_layout() {
  const std::scoped_lock lock(mutex_);
  return written_packed_ ? packed_.front().layout : nullptr;
}

void Storage::take(Storage& other) {
  const std::scoped_lock lock(mutex_, other.mutex_);
  outdate();
  host_ = std::exchange(other.host_, {});
  device_ = std::move(other.device_);
  for (Packed& packed : other.packed_) packed_.push_back(std::move(packed));
  host_is_fresh_ = other.host_is_fresh_;
  device_is_fresh_ = other.device_is_fresh_;
  written_packed_ = other.written_packed_;
  other.outdate();
}

void* Storage::take_packed(Storage& other, const LayoutPtr& theirs, const LayoutPtr& ours) {
  const std::scoped_lock lock(mutex_, other.mutex_);
  Block block = std::move(other.fresh_packed(theirs).block);
  other.outdate();
  outdate();
  host_ = {};
  written_packed_ = true;
  return packed_.emplace_back(Packed{ours, std::move(block)}).block.get();
}

void Storage::release() {
  const std::scoped_lock lock(mutex_);
  outdate();
  host_ = {};
  device_.reset();
}

}  // namespace oprt
