// SPDX-License-Identifier: Apache-2.0
#include "support/digest.h"

#include <fcntl.h>
#include <openssl/evp.h>
#include <sys/stat.h>

#include <array>
#include <cerrno>

#include "support/errors.h"

namespace assay {
namespace {

class Hasher {
 public:
  explicit Hasher(const EVP_MD* algorithm) {
    if (!context_ || EVP_DigestInit_ex(context_.get(), algorithm, nullptr) != 1) {
      throw WorkError({.cause = "OpenSSL cannot compute digests"});
    }
  }

  void add(std::string_view data) { EVP_DigestUpdate(context_.get(), data.data(), data.size()); }
  void add_size(std::size_t size) { add(std::to_string(size) + '\0'); }

  std::string hex() {
    std::array<unsigned char, EVP_MAX_MD_SIZE> bytes{};
    unsigned size = 0;
    EVP_DigestFinal_ex(context_.get(), bytes.data(), &size);
    constexpr std::string_view digits = "0123456789abcdef";
    std::string text;
    for (unsigned i = 0; i < size; ++i) text += {digits[bytes[i] / 16], digits[bytes[i] % 16]};
    return text;
  }

 private:
  Handle<EVP_MD_CTX, EVP_MD_CTX_free> context_{EVP_MD_CTX_new()};
};

Hasher blob_hasher(std::size_t size) {
  Hasher hasher(EVP_sha1());
  hasher.add("blob ");
  hasher.add_size(size);
  return hasher;
}

}  // namespace

std::string digest_of(const Strings& parts) {
  Hasher hasher(EVP_sha256());
  for (const auto& part : parts) {
    hasher.add_size(part.size());
    hasher.add(part);
  }
  return hasher.hex();
}

std::string short_id(const Strings& parts) {
  return digest_of(parts).substr(0, 8);
}

std::uint32_t number_from(const Strings& parts) {
  return static_cast<std::uint32_t>(std::stoul(short_id(parts), nullptr, 16) / 2);
}

std::string blob_id(std::string_view content) {
  Hasher hasher = blob_hasher(content.size());
  hasher.add(content);
  return hasher.hex();
}

std::optional<std::string> blob_id_of_file(const fs::path& path) {
  const Fd file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status{};
  if (!file.is_open() || fstat(file.get(), &status) != 0) return std::nullopt;
  Hasher hasher = blob_hasher(static_cast<std::size_t>(status.st_size));
  for (std::string chunk; read_some(file.get(), chunk); chunk.clear()) hasher.add(chunk);
  if (errno != 0) return std::nullopt;
  return hasher.hex();
}

}  // namespace assay
