// SPDX-License-Identifier: Apache-2.0
#include "oprt/nn/safetensors.h"

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "core/tensor_data.h"
#include "core/text.h"
#include "nn/atomic_file.h"
#include "nn/safetensors_header.h"
#include "oprt/error.h"

// A file is the length of its header in 8 bytes, the header, and the bytes of the tensors.

namespace oprt::nn {
namespace {

namespace fs = std::filesystem;

static_assert(std::endian::native == std::endian::little, "safetensors is little-endian");

void require_small_header(std::uint64_t length) {
  if (length <= largest_header) return;
  throw Error(concat("the header has ", length, " bytes, but the limit is ", largest_header));
}

void read_exactly(std::istream& in, void* bytes, std::uint64_t count) {
  if (!in.read(static_cast<char*>(bytes), static_cast<std::streamsize>(count))) {
    throw Error("reading it failed part of the way");
  }
}

SafetensorsHeader read_header(std::istream& in, std::uint64_t file_bytes) {
  std::uint64_t length = 0;
  if (file_bytes < sizeof length) {
    throw Error(concat("it has only ", file_bytes, " bytes, too few for a safetensors file"));
  }
  read_exactly(in, &length, sizeof length);
  const std::uint64_t rest = file_bytes - sizeof length;
  if (length > rest) {
    throw Error(concat("it is cut short, or not a safetensors file: it claims a header of ", length,
                       " bytes, but only ", rest, " follow"));
  }
  require_small_header(length);
  std::string text(length, ' ');
  read_exactly(in, text.data(), length);
  return parse_header(text, rest - length);
}

Tensor read_tensor(std::istream& in, const StoredTensor& stored) {
  std::vector<std::byte> bytes(stored.end - stored.begin);
  read_exactly(in, bytes.data(), bytes.size());
  if (!stored.is_bfloat16) return Tensor::from_bytes(stored.shape, stored.dtype, bytes);
  const auto data = std::make_shared<TensorData>(stored.shape, DType::float32);
  auto* const wide = static_cast<std::byte*>(data->storage.write_host());
  for (std::size_t i = 0; i < bytes.size(); i += 2) {
    std::memset(wide + 2 * i, 0, 2);
    std::memcpy(wide + 2 * i + 2, &bytes[i], 2);
  }
  return TensorData::handle(data);
}

/// Puts `subject` before the message of what `body` throws.
template <class Body>
auto about(const std::string& subject, const Body& body) {
  try {
    return body();
  } catch (const Error& error) {
    throw Error(concat(subject, ": ", error.message()), error);
  } catch (const std::bad_alloc&) {
    throw Error(concat(subject, ": there is not enough memory"));
  }
}

std::string tensor_named(std::string_view name) {
  return concat("tensor ", in_quotes(name));
}

TensorFile read_file(const fs::path& file) {
  std::error_code error;
  const bool is_regular = fs::is_regular_file(file, error);
  const std::uint64_t size = is_regular ? fs::file_size(file, error) : 0;
  if (error) throw Error(error.message());
  if (!is_regular) throw Error("it is not a regular file");
  std::ifstream in(file, std::ios::binary);
  if (!in) throw Error(std::generic_category().message(errno));

  SafetensorsHeader header = read_header(in, size);
  TensorFile contents{{}, std::move(header.metadata)};
  for (const StoredTensor& stored : header.tensors) {
    contents.tensors[stored.name] =
        about(tensor_named(stored.name), [&] { return read_tensor(in, stored); });
  }
  return contents;
}

std::vector<StoredTensor> lay_out(const Parameters& tensors) {
  std::vector<StoredTensor> stored;
  for (const auto& entry : tensors) {
    about(tensor_named(entry.first), [&] { entry.second.wait(); });
    stored.push_back({entry.first, entry.second.shape(), entry.second.dtype()});
  }
  // The widest come first, so that each is aligned for a reader that maps the file.
  std::ranges::sort(stored, [](const StoredTensor& a, const StoredTensor& b) {
    return size_of(a.dtype) == size_of(b.dtype) ? a.name < b.name
                                                : size_of(a.dtype) > size_of(b.dtype);
  });
  std::uint64_t position = 0;
  for (StoredTensor& tensor : stored) {
    tensor.begin = position;
    position += tensor.shape.elements() * size_of(tensor.dtype);
    tensor.end = position;
  }
  return stored;
}

void write_file(const fs::path& file, const Parameters& tensors, const Metadata& metadata) {
  const SafetensorsHeader header{lay_out(tensors), metadata};
  const std::string text = format_header(header);
  const std::uint64_t length = text.size();
  require_small_header(length);
  AtomicFile out(file);
  out.write(std::as_bytes(std::span(&length, 1)));
  out.write(std::as_bytes(std::span(text)));
  for (const StoredTensor& stored : header.tensors) out.write(tensors.at(stored.name).to_bytes());
  out.commit();
}

}  // namespace

void save_safetensors(const fs::path& file, const Parameters& tensors, const Metadata& metadata) {
  about(concat("cannot write '", file.string(), "'"), [&] { write_file(file, tensors, metadata); });
}

TensorFile load_safetensors(const fs::path& file) {
  return about(concat("cannot read '", file.string(), "'"), [&] { return read_file(file); });
}

Metadata load_parameters(const Parameters& network, const fs::path& file,
                         const LoadOptions& options) {
  TensorFile contents = load_safetensors(file);
  about(concat("cannot load '", file.string(), "'"),
        [&] { assign_parameters(network, contents.tensors, options); });
  return std::move(contents.metadata);
}

}  // namespace oprt::nn
