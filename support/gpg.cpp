// SPDX-License-Identifier: Apache-2.0
#include "support/gpg.h"

#include <gpgme.h>

#include <algorithm>
#include <cerrno>
#include <vector>

#include "support/errors.h"
#include "support/escort.h"
#include "support/text.h"

namespace assay {
namespace {

using Context = Handle<gpgme_context, gpgme_release>;
using Data = Handle<gpgme_data, gpgme_data_release>;
using Key = Handle<_gpgme_key, gpgme_key_unref>;

void check(gpgme_error_t error, const std::string& action) {
  if (error == 0) return;
  throw WorkError({.cause = "cannot " + action + ": " + gpgme_strerror(error),
                   .hint = "check that GnuPG is installed, and that 'gpg --list-keys' works"});
}

/// With an empty `home`, GnuPG's usual one.
Context open_context(const std::string& home) {
  static const gpgme_error_t started =
      (gpgme_check_version(nullptr), gpgme_engine_check_version(GPGME_PROTOCOL_OpenPGP));
  if (started != 0)
    throw WorkError(
        {.cause = "GnuPG is not installed, or not on PATH", .hint = "install the package gpg"});
  gpgme_ctx_t raw = nullptr;
  check(gpgme_new(&raw), "start GnuPG");
  Context context(raw);
  if (!home.empty())
    check(gpgme_ctx_set_engine_info(raw, GPGME_PROTOCOL_OpenPGP, nullptr, home.c_str()),
          "start GnuPG");
  gpgme_set_offline(raw, 1);
  return context;
}

Data data_in(std::string_view bytes) {
  gpgme_data_t raw = nullptr;
  check(gpgme_data_new_from_mem(&raw, bytes.data(), bytes.size(), 0), "start GnuPG");
  return Data(raw);
}

/// A Read, as GPGME's data.
class Stream {
 public:
  explicit Stream(const Read& read) : read_(read) {
    gpgme_data_t raw = nullptr;
    check(gpgme_data_new_from_cbs(&raw, &callbacks_, this), "start GnuPG");
    data_.reset(raw);
  }
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  gpgme_data_t get() const { return data_.get(); }
  void rethrow() const { escort_.rethrow(); }

 private:
  static ssize_t fill(void* self, void* buffer, std::size_t size) {
    auto& stream = *static_cast<Stream*>(self);
    errno = EIO;
    return stream.escort_.run([&] {
      if (stream.piece_.empty()) stream.piece_ = stream.read_();
      const std::size_t taken = stream.piece_.copy(static_cast<char*>(buffer), size);
      stream.piece_.remove_prefix(taken);
      return taken;
    });
  }

  const Read& read_;
  std::string_view piece_;
  Escort escort_;
  gpgme_data_cbs callbacks_{.read = fill};
  Data data_;
};

std::string algorithm_of(const _gpgme_subkey& subkey) {
  const char* name = gpgme_pubkey_algo_name(subkey.pubkey_algo);
  const std::string text = name ? name : "unknown";
  return text.starts_with("RSA") ? "RSA" : text;
}

SigningKey describe(const _gpgme_key& key, std::string_view id) {
  const _gpgme_subkey& primary = *key.subkeys;
  const _gpgme_subkey* used = &primary;
  for (const auto* subkey = key.subkeys; subkey != nullptr; subkey = subkey->next) {
    if (subkey->fpr != nullptr && !id.empty() && std::string_view(subkey->fpr).ends_with(id))
      used = subkey;
  }
  const long both = std::min(primary.expires, used->expires);
  return {.name = key.uids != nullptr && key.uids->uid != nullptr ? key.uids->uid : "",
          .fingerprint = primary.fpr,
          .algorithm = algorithm_of(*used),
          .bits = used->length,
          .primary_algorithm = algorithm_of(primary),
          .primary_bits = primary.length,
          .is_revoked = primary.revoked != 0 || used->revoked != 0,
          .expires = both > 0 ? both : std::max(primary.expires, used->expires)};
}

std::vector<Key> list_keys(const Context& context, const std::string& pattern, bool secret) {
  check(gpgme_op_keylist_start(context.get(), pattern.c_str(), secret ? 1 : 0), "list keys");
  std::vector<Key> keys;
  for (gpgme_key_t raw = nullptr; gpgme_op_keylist_next(context.get(), &raw) == 0;)
    keys.emplace_back(raw);
  return keys;
}

SignatureCheck::Status status_of(const _gpgme_signature& signature) {
  using Status = SignatureCheck::Status;
  if (signature.wrong_key_usage != 0) return Status::refused;
  switch (gpgme_err_code(signature.status)) {
    case GPG_ERR_NO_ERROR:
    case GPG_ERR_KEY_EXPIRED:
    case GPG_ERR_CERT_REVOKED:
      return Status::matches;
    case GPG_ERR_SIG_EXPIRED:
      return Status::lapsed;
    case GPG_ERR_BAD_SIGNATURE:
      return Status::differs;
    case GPG_ERR_NO_PUBKEY:
      return Status::unknown_key;
    default:
      return Status::refused;
  }
}

}  // namespace

Keyring::Keyring() {
  // Without `no-autostart`, an import leaves a gpg-agent running.
  write_file(home_.path() / "gpg.conf",
             "no-autostart\nno-auto-key-retrieve\nno-auto-check-trustdb\nlock-never\n");
}

int Keyring::import(std::string_view block) {
  const Context context = open_context(home_.path());
  if (gpgme_op_import(context.get(), data_in(block).get()) != 0) return 0;
  const auto* result = gpgme_op_import_result(context.get());
  int taken = result->new_revocations;
  for (const auto* key = result->imports; key != nullptr; key = key->next)
    taken += key->result == 0 ? 1 : 0;
  return taken;
}

SignatureCheck Keyring::verify(std::string_view signature, const Read& data) const {
  const Context context = open_context(home_.path());
  const Stream stream(data);
  const gpgme_error_t error =
      gpgme_op_verify(context.get(), data_in(signature).get(), stream.get(), nullptr);
  stream.rethrow();
  const auto* result = gpgme_op_verify_result(context.get());
  if (result == nullptr || result->signatures == nullptr) {
    return {.reason = gpgme_strerror(error != 0 ? error : gpgme_error(GPG_ERR_NO_DATA))};
  }
  const _gpgme_signature& found = *result->signatures;
  const char* hash = gpgme_hash_algo_name(found.hash_algo);
  SignatureCheck checked{.status = status_of(found),
                         .reason = gpgme_strerror(found.status),
                         .key_id = found.fpr ? found.fpr : "",
                         .hash = hash ? hash : "",
                         .made = static_cast<std::int64_t>(found.timestamp)};
  const bool is_revoked = gpgme_err_code(found.status) == GPG_ERR_CERT_REVOKED;
  if (!checked.key_id.empty()) {
    const auto keys = list_keys(context, "0x" + checked.key_id, false);
    if (!keys.empty()) checked.key = describe(*keys.front(), checked.key_id);
  }
  if (checked.key && is_revoked) checked.key->is_revoked = true;
  if (checked.status == SignatureCheck::Status::matches && (error != 0 || !checked.key)) {
    checked.status = SignatureCheck::Status::refused;
    checked.reason = gpgme_strerror(error != 0 ? error : gpgme_error(GPG_ERR_NO_PUBKEY));
  }
  return checked;
}

SigningKey find_secret_key(const std::string& name, const Environment& environment) {
  std::vector<SigningKey> usable;
  Strings names;
  for (const Key& key : list_keys(open_context(value_of(environment, "GNUPGHOME")), name, true)) {
    if (key->can_sign == 0 || key->revoked != 0 || key->expired != 0 || key->disabled != 0)
      continue;
    usable.push_back(describe(*key, ""));
    names.push_back(usable.back().fingerprint + " (" + usable.back().name + ")");
  }
  if (usable.size() == 1) return usable.front();
  const std::string which = name.empty() ? "" : " that matches '" + name + "'";
  if (usable.empty()) {
    throw UserError({.cause = "GnuPG has no usable secret key" + which,
                     .hint = "'gpg --list-secret-keys' shows yours, and 'gpg --full-generate-key' "
                             "makes one; or pass --no-sign and sign on another machine"});
  }
  throw UserError({.cause = "GnuPG has more than one secret key" + which,
                   .hint = "name one with --sign: " + list_some(names, 5)});
}

std::string sign_detached(const SigningKey& key, const Environment& environment, const Read& data) {
  const std::string action = "sign with " + key.fingerprint;
  const Context context = open_context(value_of(environment, "GNUPGHOME"));
  gpgme_set_armor(context.get(), 1);
  const auto keys = list_keys(context, key.fingerprint, true);
  check(keys.empty() ? gpgme_error(GPG_ERR_NO_SECKEY)
                     : gpgme_signers_add(context.get(), keys.front().get()),
        action);
  gpgme_data_t raw = nullptr;
  check(gpgme_data_new(&raw), action);
  Data signature(raw);
  const Stream stream(data);
  const gpgme_error_t error =
      gpgme_op_sign(context.get(), stream.get(), raw, GPGME_SIG_MODE_DETACH);
  stream.rethrow();
  check(error, action);
  std::size_t size = 0;
  const Handle<char, gpgme_free> text(gpgme_data_release_and_get_mem(signature.release(), &size));
  return {text.get(), size};
}

}  // namespace assay
