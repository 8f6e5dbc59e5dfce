// SPDX-License-Identifier: Apache-2.0
#include <nlohmann/json.hpp>

#include "ci/record/json.h"
#include "ci/store/bundle.h"
#include "support/base64.h"
#include "support/hasher.h"

namespace assay::ci {
namespace {

class LineWriter {
 public:
  explicit LineWriter(const Write& write) : write_(write) {}

  void line(std::string_view kind, std::string_view rest) {
    pending_.append(kind).append(rest).append("\n");
    if (pending_.size() > std::size_t{64} * 1024) flush();
  }

  template <typename Record>
  void records(std::string_view kind, const std::vector<Record>& all) {
    for (const auto& record : all) line(kind, to_json_text(record));
  }

  void finish() {
    flush();
    write_("sha256 " + hasher_.hex() + "\n");
  }

 private:
  void flush() {
    hasher_.add(pending_);
    write_(pending_);
    pending_.clear();
  }

  const Write& write_;
  Hasher hasher_{Hash::sha256};
  std::string pending_;
};

}  // namespace

void write_bundle(const Bundle& bundle, const Write& write) {
  const Run& run = bundle.run;
  LineWriter out(write);
  out.line(bundle_mark, std::to_string(bundle_format));
  out.line("start ", to_json_text(run.start));
  out.line("end ", to_json_text(run.end));
  out.records("build ", run.builds);
  for (const auto& listed : bundle.listings) {
    out.line("listing ",
             dump({{"program", listed.program}, {"digest", listed.digest}, {"total", listed.total}},
                  -1));
  }
  out.records("batch ", run.batches);
  out.records("failure ", run.failures);
  out.records("result ", run.results);
  for (const auto& [path, content] : bundle.files)
    out.line("file ", dump({{"path", path}, {"base64", to_base64(content)}}, -1));
  for (const auto& [id, content] : bundle.blobs)
    out.line("blob ", dump({{"id", id}, {"base64", to_base64(content)}}, -1));
  out.finish();
}

}  // namespace assay::ci
