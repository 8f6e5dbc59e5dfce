// SPDX-License-Identifier: Apache-2.0
#include "onnx/files.h"

#include <algorithm>
#include <charconv>
#include <fstream>

#include "onnx/encoding.h"
#include "onnx/errors.h"

namespace oprt::onnx {
namespace {

namespace fs = std::filesystem;

std::uint64_t size_of_regular(const fs::path& file) {
  std::error_code error;
  const fs::file_status status = fs::status(file, error);
  if (error) throw Error(concat("cannot be read: ", error.message()));
  if (!fs::is_regular_file(status)) throw Error("is not a regular file");
  return fs::file_size(file);
}

std::string read_part(const fs::path& file, std::uint64_t offset, std::uint64_t size) {
  std::ifstream stream(file, std::ios::binary);
  std::string bytes(size, '\0');
  stream.seekg(static_cast<std::streamoff>(offset));
  if (!stream.read(bytes.data(), std::ssize(bytes))) throw Error("cannot be read");
  return bytes;
}

std::uint64_t count_in(const std::map<std::string, std::string>& entries, const std::string& key,
                       std::uint64_t fallback) {
  const auto found = entries.find(key);
  if (found == entries.end()) return fallback;
  const std::string& text = found->second;
  std::uint64_t count = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc() || stop != text.data() + text.size()) {
    throw Error(concat(key, " is ", quote(text), ", not a number of bytes"));
  }
  return count;
}

fs::path resolve_within(const fs::path& folder, const std::string& location) {
  if (folder.empty()) throw Error("needs a model that was loaded from a file");
  if (location.find('\0') != std::string::npos) throw Error("is no file name");
  const fs::path root = fs::canonical(folder);
  std::error_code error;
  fs::path file = fs::weakly_canonical(root / location, error);
  if (error) throw Error(concat("cannot be read: ", error.message()));
  if (std::ranges::mismatch(root, file).in1 != root.end()) {
    throw Error("lies outside the model's folder");
  }
  return file;
}

}  // namespace

std::string read_encoded(const fs::path& file) {
  const std::uint64_t size = size_of_regular(file);
  if (size > most_encoded_bytes) throw Error(concat("has ", size, " bytes; the limit is 2 GiB"));
  return read_part(file, 0, size);
}

void write_encoded(const fs::path& file, std::string_view bytes) {
  std::ofstream stream(file, std::ios::binary);
  stream << bytes;
  if (!stream.flush()) throw Error(concat(file.string(), ": cannot be written"));
}

std::string read_external(const fs::path& folder, const std::map<std::string, std::string>& entries,
                          std::uint64_t size) {
  const auto location = entries.find("location");
  if (location == entries.end()) throw Error("its external data has no location");
  return at_place(concat("external data ", quote(location->second)), [&] {
    const fs::path file = resolve_within(folder, location->second);
    const std::uint64_t offset = count_in(entries, "offset", 0);
    if (const std::uint64_t length = count_in(entries, "length", size); length != size) {
      throw Error(concat("length is ", length, ", but the tensor needs ", size, " bytes"));
    }
    if (const std::uint64_t held = size_of_regular(file); offset > held || size > held - offset) {
      throw Error(concat("has ", held, " bytes, too few for ", size, " from offset ", offset));
    }
    return read_part(file, offset, size);
  });
}

}  // namespace oprt::onnx
