// SPDX-License-Identifier: Apache-2.0
#include "oprt/nn/safetensors.h"

#include <algorithm>

#include "core/text.h"
#include "nn/atomic_file.h"
#include "oprt/autograd.h"
#include "oprt/error.h"
#include "oprt/nn/layers.h"
#include "testing/assertions.h"
#include "testing/scratch_folder.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;

std::string file_of(const std::string& header, const std::string& data = "") {
  std::string length(8, 0);
  for (std::size_t i = 0; i < length.size(); ++i)
    length[i] = static_cast<char>(header.size() >> (8 * i));
  return length + header + data;
}

std::string entry(std::string_view name, std::string_view dtype, std::string_view shape,
                  std::string_view offsets) {
  return concat('"' + std::string(name), R"(":{"dtype":")", dtype, R"(","shape":)", shape,
                R"(,"data_offsets":)", offsets, "}");
}

std::string one(std::string_view dtype, std::string_view shape, std::string_view offsets) {
  return concat("{", entry("w", dtype, shape, offsets), "}");
}

class Safetensors : public BackendTest {
 protected:
  Parameters every_type() {
    Parameters tensors{{"scalar", Tensor::full({}, 7)}, {"empty \"é\"", Tensor::full({3, 0}, 0)}};
    for (const DType dtype : {DType::float32, DType::float64, DType::float16, DType::int8,
                              DType::uint8, DType::int32, DType::int64, DType::boolean}) {
      std::vector<std::byte> bytes(3 * size_of(dtype));
      for (std::byte& byte : bytes) byte = static_cast<std::byte>(random.bits());
      tensors[to_string(dtype)] = Tensor::from_bytes({1, 3}, dtype, bytes);
    }
    return tensors;
  }

  testing::AssertionResult is_refused(const std::string& bytes, std::string_view cause) {
    dir.write("w", bytes);
    return fails_with([&] { nn::load_safetensors(file); }, {file.string(), cause});
  }

  std::ptrdiff_t files() const { return std::distance(fs::directory_iterator(dir.path()), {}); }

  ScratchFolder dir;
  fs::path file = dir / "w";
};

TEST_F(Safetensors, KeepsEveryBitOfEveryType) {
  const Parameters saved = every_type();
  const nn::Metadata metadata{{"epoch", "3"}, {"note", "two\nlines"}};
  nn::save_safetensors(file, saved, metadata);
  const nn::TensorFile loaded = nn::load_safetensors(file);
  EXPECT_EQ(loaded.metadata, metadata);
  ASSERT_EQ(loaded.tensors.size(), saved.size());
  for (const auto& [name, tensor] : loaded.tensors) {
    const Tensor& original = saved.at(name);
    EXPECT_TRUE(tensor.dtype() == original.dtype() && tensor.shape() == original.shape() &&
                tensor.to_bytes() == original.to_bytes())
        << name;
  }
}

TEST_F(Safetensors, WritesTheWidestTypeFirstAfterAnAlignedHeader) {
  nn::save_safetensors(file,
                       {{"a", Tensor::full({}, 5, DType::uint8)}, {"b", Tensor::full({1}, 1)}});
  EXPECT_EQ(dir.read("w"), file_of(R"({"b":{"data_offsets":[0,4],"dtype":"F32","shape":[1]},)"
                                   R"("a":{"data_offsets":[4,5],"dtype":"U8","shape":[]}}       )",
                                   "\0\0\x80\x3f\5"s));
}

TEST_F(Safetensors, ReadsBfloat16AsFloat32) {
  dir.write("w", file_of(one("BF16", "[2]", "[0,4]"), "\x80\x3f\x20\xc0"));
  const Tensor tensor = nn::load_safetensors(file).tensors.at("w");
  EXPECT_EQ(tensor.to_vector(), (std::vector{1.0F, -2.5F}));
}

TEST_F(Safetensors, ReadsAFileWithNoTensors) {
  nn::save_safetensors(file, {});
  EXPECT_TRUE(nn::load_safetensors(file).tensors.empty());
  dir.write("w", file_of(R"({"__metadata__":null})"));
  EXPECT_TRUE(nn::load_safetensors(file).metadata.empty());
}

TEST_F(Safetensors, SaysWhatIsWrongWithAHeader) {
  const std::string w = entry("w", "U8", "[4]", "[0,4]");
  const std::vector<std::pair<std::string, const char*>> cases{
      {"", "not valid JSON"},
      {"{" + w, "not valid JSON"},
      {"{\"\xff\":1}", "not valid JSON"},
      {"{}\0x"s, "zero byte"},
      {"[]", "the header is not a JSON object"},
      {R"({"w":3})", "tensor 'w': it is not a JSON object"},
      {R"({"w":{"shape":)" + std::string(100'000, '['), "tensor 'w': it is nested too deeply"},
      {R"({"w\n":{}})", "tensor 'w?': 'dtype' must be a string"},
      {R"({"w":{"dtype":"U8","dtype":"I8"}})", "'dtype' is given twice"},
      {R"({"__metadata__":{"epoch":3}})", "the metadata: 'epoch' must be a string"},
      {concat("{", w, ",", w, "}"), "tensor 'w': it is listed twice"},
      {concat("{", w, ",", entry("x", "U8", "[2]", "[2,4]"), "}"),
       "tensor 'x': it starts at byte 2"},
      {one("U16", "[2]", "[0,4]"), "tensor 'w': oprt has no dtype 'U16'"},
      {one("U8", "[-4]", "[0,4]"), "'shape' must be a list of whole numbers"},
      {one("U8", "[4.0]", "[0,4]"), "'shape' must be a list of whole numbers"},
      {one("U8", "[4611686018427387904,4]", "[0,0]"), "overflows"},
      {one("U8", "[1,1,1,1,1,1,1,1,1,1,1,1,4]", "[0,4]"), "axes"},
      {one("U8", "[4]", "[4,0]"), "'data_offsets' must be a start"},
      {one("U8", "[4]", "[0,18446744073709551615]"), "'data_offsets' must be a list"},
      {one("F32", "[4]", "[0,4]"), "F32 (4) has 4 elements of 4 bytes, but 'data_offsets' span 4"},
      {one("U8", "[1000000000000]", "[0,1000000000000]"), "is the file cut short?"},
      {one("U8", "[3]", "[1,4]"), "it starts at byte 1"},
      {one("U8", "[3]", "[0,3]"), "the last 1 bytes belong to no tensor"},
  };
  for (const auto& [header, cause] : cases) EXPECT_TRUE(is_refused(file_of(header, "data"), cause));
}

TEST_F(Safetensors, SaysWhatIsWrongWithAFile) {
  EXPECT_TRUE(fails_with([&] { nn::load_safetensors(file); }, {file.string(), "No such file"}));
  EXPECT_TRUE(fails_with([&] { nn::load_safetensors(dir.path()); }, {"not a regular file"}));
  EXPECT_TRUE(is_refused("", "only 0 bytes"));
  EXPECT_TRUE(is_refused("version https://git-lfs", "not a safetensors file"));
  dir.write("w", "\1\0\0\1\0\0\0\0"s);
  fs::resize_file(file, 17U << 20U);
  EXPECT_TRUE(fails_with([&] { nn::load_safetensors(file); }, {"the limit is 16777216"}));
}

TEST_F(Safetensors, ACorruptFileIsReadOrRefusedByName) {
  nn::save_safetensors(file, every_type(), {{"a", "b"}});
  const std::string sound = dir.read("w");
  constexpr std::string_view syntax = "0123456789-.e,:[]{}\"\\";
  int refused = 0;
  for (int round = 0; round < 300; ++round) {
    std::string bytes = sound;
    const auto at = static_cast<std::size_t>(random.integer(0, std::ssize(sound) - 1));
    if (round % 4 == 0) bytes.resize(at);
    if (round % 4 == 1) bytes[at] = static_cast<char>(random.bits());
    if (round % 4 >= 2) bytes[at] = syntax[random.bits() % syntax.size()];
    try {
      const nn::TensorFile contents = nn::load_safetensors(dir.write(to_text(round), bytes));
      EXPECT_TRUE(bytes.size() == sound.size() && contents.tensors.size() == 10) << round;
    } catch (const Error& error) {
      EXPECT_TRUE(contains(error.message(), {(dir / to_text(round)).string()}));
      ++refused;
    }
  }
  EXPECT_GT(refused, 120);
}

TEST_F(Safetensors, AFailedSaveLeavesTheOldFileAndNothingElse) {
  dir.write("w", "old");
  const auto is_not_saved = [&](const fs::path& path, const Parameters& tensors,
                                const char* cause) {
    return fails_with([&] { nn::save_safetensors(path, tensors); }, {path.string(), cause});
  };
  EXPECT_TRUE(is_not_saved(file, {{"x", Tensor::placeholder({1})}},
                           "tensor 'x': cannot read a placeholder"));
  EXPECT_TRUE(is_not_saved(file, {{"x", Tensor()}}, "tensor 'x': the tensor is not defined"));
  EXPECT_TRUE(is_not_saved(file, {{"\xff", Tensor::full({}, 0)}}, "is not UTF-8"));
  EXPECT_TRUE(
      is_not_saved(file, {{"__metadata__", Tensor::full({}, 0)}}, "no tensor may be named"));
  EXPECT_TRUE(is_not_saved(dir / "absent/w", {}, "No such file"));
  EXPECT_TRUE(is_not_saved(dir.path(), {}, "not a regular file"));
  nn::AtomicFile(file).write(std::vector<std::byte>(100'000));
  EXPECT_EQ(dir.read("w"), "old");
  EXPECT_EQ(files(), 1);
}

TEST_F(Safetensors, SavingKeepsALinkAndPermissions) {
  fs::permissions(dir.write("w", "old"), fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("w", dir / "link");
  nn::save_safetensors(dir / "link", {}, {{"a", "b"}});
  EXPECT_EQ(nn::load_safetensors(file).metadata.at("a"), "b");
  EXPECT_EQ(fs::status(file).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_EQ(files(), 2);
}

TEST_F(Safetensors, LoadsIntoANetworkAndConvertsFloatingTypes) {
  const nn::LayerNorm layer(1);
  nn::save_safetensors(file,
                       {{"weight", Tensor::full({1}, 2, DType::float16)},
                        {"bias", Tensor::full({1}, 3)},
                        {"num_batches_tracked", Tensor::full({}, 9, DType::int64)}},
                       {{"a", "b"}});
  EXPECT_EQ(nn::load_parameters(layer.parameters(), file).at("a"), "b");
  EXPECT_TRUE(holds(layer.parameter("weight"), {1}, {2}));
  EXPECT_TRUE(holds(layer.parameter("bias"), {1}, {3}));
}

TEST_F(Safetensors, ListsWhatDoesNotFitAndChangesNothing) {
  const nn::BatchNorm layer(1);
  nn::save_safetensors(file, {{"bias", Tensor::full({1}, 5)},
                              {"weight", Tensor::full({2}, 5)},
                              {"running_mean", Tensor::full({1}, 5, DType::int8)},
                              {"gamma", Tensor::full({1}, 5)}});
  EXPECT_TRUE(
      refuses([&] { nn::load_parameters(layer.parameters(), file); },
              {file.string(), "1 missing: 'running_var'", "2 misshapen: 'running_mean' is int8",
               "'weight' is float32 (2) instead of float32 (1)", "1 extra: 'gamma'"}));
  EXPECT_TRUE(holds(layer.parameter("bias"), {1}, {0}));
  nn::load_parameters({{"bias", layer.parameter("bias")}}, file, {.allow_extra = true});
  EXPECT_TRUE(holds(layer.parameter("bias"), {1}, {5}));
}

TEST_F(Safetensors, ChangesNothingWhileAParameterIsRecorded) {
  const nn::LayerNorm layer(1);
  const Parameters fives{{"bias", Tensor::full({1}, 5)}, {"weight", Tensor::full({1}, 5)}};
  const Tape tape(std::vector{layer.parameter("weight")});
  EXPECT_TRUE(fails_with([&] { nn::assign_parameters(layer.parameters(), fives); },
                         {"'weight'", "being recorded"}));
  EXPECT_TRUE(holds(layer.parameter("bias"), {1}, {0}));
}

}  // namespace
}  // namespace oprt::test
