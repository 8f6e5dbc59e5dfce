// SPDX-License-Identifier: Apache-2.0
#include <algorithm>

#include "release/checks/check.h"
#include "support/units.h"

namespace assay::release {
namespace {

using Status = SignatureCheck::Status;

struct Judged {
  std::string kind = "good";
  std::string message;
  bool holds = true;  ///< If so, any finding is a warning.
};

bool is_short(const std::string& algorithm, unsigned bits) {
  return (algorithm == "RSA" || algorithm == "DSA") && bits < 2048;
}

Judged judge_match(const SignatureCheck& check, const SigningKey& key, const Policy& policy) {
  const auto day = [](std::int64_t time) { return utc_time(time).substr(0, 10); };
  if (key.is_revoked) return {"revoked", "the signing key has been revoked", false};
  if (key.expires != 0 && key.expires <= check.made) {
    return {
        "expired_when_signing",
        "the key had expired, on " + day(key.expires) + ", when it signed on " + day(check.made),
        false};
  }
  if (is_short(key.algorithm, key.bits) || is_short(key.primary_algorithm, key.primary_bits)) {
    return {"weak", "the signing key is weak: it has fewer than 2048 bits", false};
  }
  if (contains(Strings{"MD5", "SHA1", "RIPEMD160"}, check.hash))
    return {"weak", "the signature is weak: it rests on " + check.hash, false};
  if (key.expires != 0 && utc_time(key.expires) <= utc_now()) {
    return {"expired_since",
            "the key was valid when it signed, but has expired since, on " + day(key.expires)};
  }
  if (policy.is_asf() && key.algorithm != "RSA")
    return {"off_policy", "the policy asks for RSA keys, and this one is " + key.algorithm};
  return {};
}

Judged judge(const SignatureCheck& check, const Policy& policy) {
  switch (check.status) {
    case Status::matches:
      return judge_match(check, *check.key, policy);
    case Status::differs:
      return {"bad", "bad signature: this is not the file that was signed", false};
    case Status::unknown_key:
      return {"unknown", "the signing key is unknown: it is not in KEYS", false};
    case Status::lapsed:
      return {"signature_expired", "the signature itself has expired", false};
    default:
      if (contains(to_lower(check.reason), "digest algorithm"))
        return {"weak", "the signature is weak: GnuPG refuses its digest algorithm", false};
      return {"bad", "bad signature: GnuPG refuses it (" + check.reason + ")", false};
  }
}

ci::Signer signer_of(const SignatureCheck& check, const Policy& policy) {
  ci::Signer signer{.status = judge(check, policy).kind,
                    .fingerprint = check.key_id,
                    .signed_at = check.made > 0 ? utc_time(check.made) : ""};
  if (check.key) {
    signer.name = check.key->name;
    signer.fingerprint = check.key->fingerprint;
    signer.key = check.key->algorithm + " " + std::to_string(check.key->bits);
  }
  return signer;
}

bool any_holds(const Package& package, const Policy& policy) {
  return std::ranges::any_of(package.signatures, [&](const ReadSignatures& file) {
    return std::ranges::any_of(file.checks,
                               [&](const auto& check) { return judge(check, policy).holds; });
  });
}

void check_form(const ReadSignatures& signatures, const Policy& policy, Remarks& remarks) {
  const SignatureFile& file = signatures.file;
  if (file.holds_message) {
    remarks.error("not_detached", signatures.name,
                  "it carries data of its own, and so says nothing of the artifact");
  } else if (file.is_damaged) {
    remarks.error("unreadable", signatures.name, "it is damaged, or no OpenPGP signature");
  } else if (!file.is_armoured && policy.is_asf()) {
    remarks.error("not_armoured", signatures.name, "the policy asks for an armoured signature");
  }
  if (std::ranges::any_of(file.signatures, signs_text)) {
    remarks.warning("text_mode", signatures.name,
                    "it signs the artifact as text, so changed line ends would go unnoticed");
  }
}

void check_package(const Package& package, const Candidate& candidate, Remarks& remarks) {
  if (package.signatures.empty())
    remarks.error("missing", package.name(), "its signature is missing");
  const bool is_vouched_for = any_holds(package, candidate.policy);
  for (const ReadSignatures& signatures : package.signatures) {
    check_form(signatures, candidate.policy, remarks);
    for (const SignatureCheck& check : signatures.checks) {
      const Judged judged = judge(check, candidate.policy);
      const ci::Signer signer = signer_of(check, candidate.policy);
      const std::string who =
          (signer.name.empty() ? "key " : signer.name + ", ") + signer.fingerprint;
      const std::string note = "signed by " + who + " (" + signer.key + ")";
      if (judged.holds && !contains(remarks.notes, note)) remarks.notes.push_back(note);
      if (judged.kind == "good") continue;
      ci::Finding& finding = remarks.error(judged.kind, package.name(), judged.message, who);
      // Anyone may add a signature of their own, and it takes nothing from a good one.
      if (judged.holds || (is_vouched_for && judged.kind == "unknown"))
        finding.severity = ci::Severity::warning;
    }
  }
}

}  // namespace

void check_signature(const Candidate& candidate, Remarks& remarks) {
  const Keys& keys = candidate.keys;
  if (candidate.packages.empty()) remarks.gaps.emplace_back("there is no artifact");
  if (!keys.ring) remarks.gaps.push_back(keys.absence);
  for (const Package& package : candidate.packages) check_package(package, candidate, remarks);
  for (const int line : keys.bad_blocks) {
    remarks.warning("bad_keys_block", keys.record.origin, "GnuPG cannot import a block of KEYS",
                    "line " + std::to_string(line));
  }
  if (!keys.found_through.empty()) {
    remarks.warning("unconfirmed_keys", keys.record.origin,
                    "KEYS was found only through " + keys.found_through +
                        "; confirm that it is the project's, and name it with --keys");
  }
}

bool has_good_signature(const Package& package, const Candidate& candidate) {
  Remarks remarks;
  check_package(package, candidate, remarks);
  return any_holds(package, candidate.policy) &&
         std::ranges::none_of(remarks.findings, [](const ci::Finding& finding) {
           return finding.severity == ci::Severity::error && finding.kind != "not_armoured";
         });
}

std::vector<ci::Signer> signers_of(const Package& package, const Candidate& candidate) {
  std::vector<ci::Signer> signers;
  for (const ReadSignatures& signatures : package.signatures) {
    for (const SignatureCheck& check : signatures.checks)
      signers.push_back(signer_of(check, candidate.policy));
  }
  return signers;
}

}  // namespace assay::release
