// SPDX-License-Identifier: Apache-2.0
#include "core/storage.h"

#include <gtest/gtest.h>

#include <cstdint>

namespace oprt::test {
namespace {

/// Device memory for one int, which counts the copies made.
struct FakeBuffer final : DeviceBuffer {
  struct Cell {
    int value = 0;
    int copies = 0;
  };
  mutable Cell cell;

  void* address() const override { return &cell; }
  void upload(const void* host) override {
    cell = {*static_cast<const int*>(host), cell.copies + 1};
  }
  void download(void* host) const override {
    *static_cast<int*>(host) = cell.value;
    ++cell.copies;
  }
};

std::unique_ptr<DeviceBuffer> allocate(std::size_t /*bytes*/) {
  return std::make_unique<FakeBuffer>();
}

FakeBuffer::Cell read_device(Storage& storage) {
  return *static_cast<const FakeBuffer::Cell*>(storage.read_device(allocate));
}

TEST(Storage, UploadsOnceForEachWriteOnTheHost) {
  Storage storage(sizeof(int));
  *static_cast<int*>(storage.write_host()) = 5;
  EXPECT_EQ(read_device(storage).value, 5);
  EXPECT_EQ(read_device(storage).copies, 1);
  *static_cast<int*>(storage.write_host()) = 6;
  EXPECT_EQ(read_device(storage).value, 6);
}

TEST(Storage, DownloadsOnlyWhenTheHostReads) {
  Storage storage(sizeof(int));
  static_cast<FakeBuffer::Cell*>(storage.write_device(allocate))->value = 7;
  EXPECT_EQ(read_device(storage).copies, 0);
  EXPECT_EQ(*static_cast<const int*>(storage.read_host()), 7);
  EXPECT_EQ(*static_cast<const int*>(storage.read_host()), 7);
  EXPECT_EQ(read_device(storage).copies, 1);
}

TEST(Storage, AlignsHostMemoryForVectorLoads) {
  Storage storage(3);
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(storage.write_host()) % 64, 0U);
}

}  // namespace
}  // namespace oprt::test
