// SPDX-License-Identifier: Apache-2.0
#include "ci/triage/log.h"

#include <array>
#include <set>

#include "ci/triage/junit.h"
#include "ci/triage/logs/conclusion.h"
#include "ci/triage/logs/console.h"
#include "ci/triage/logs/decoder.h"
#include "ci/triage/logs/hints.h"
#include "ci/triage/logs/junit_log.h"
#include "ci/triage/logs/own_summary.h"
#include "support/digest.h"
#include "support/errors.h"
#include "support/gzip.h"

namespace assay::ci {
namespace {

constexpr std::size_t head_size = 4096;

/// Holds back the start of a stream until there is enough of it to tell its kind.
class Head {
 public:
  /// Gives whether the head is complete, and leaves in `bytes` what comes after it.
  bool fill(std::string_view& bytes) {
    const std::size_t room = std::min(head_size - bytes_.size(), bytes.size());
    bytes_ += bytes.substr(0, room);
    bytes.remove_prefix(room);
    return bytes_.size() == head_size;
  }
  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

void refuse_other_formats(std::string_view head, const std::string& name) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 8> formats = {{
      {"PK\x03\x04", "a zip archive"},
      {"\xFD"
       "7zXZ",
       "compressed with xz"},
      {"BZh91AY", "compressed with bzip2"},
      {"\x28\xB5\x2F\xFD", "compressed with zstd"},
      {"\x1F\x8B\x08", "compressed with gzip twice"},
      {"\x7F"
       "ELF",
       "a program or a core file"},
      {"\x89PNG", "a picture"},
      {"%PDF-", "a PDF file"},
  }};
  if (head.starts_with("assay-bundle ") || head.starts_with("{\n  \"schema\": 1,\n  \"run\"")) {
    throw UserError({.place = {.file = name},
                     .cause = "this is no log: it is assay's own record of a run",
                     .hint = "'assay merge' reads a bundle, and 'assay show' a stored run"});
  }
  for (const auto& [magic, kind] : formats) {
    if (!head.starts_with(magic)) continue;
    throw UserError({.place = {.file = name},
                     .cause = "this is no log: it is " + std::string(kind),
                     .hint = "triage reads text and JUnit XML, plain or gzipped; pipe other kinds "
                             "through their own unpacker into 'assay triage -'"});
  }
}

/// A log that is not compressed.
class PlainReader {
 public:
  explicit PlainReader(const std::string& name) : name_(name) {}

  void feed(std::string_view bytes) {
    if (!is_open_ && !head_.fill(bytes)) return;
    if (!is_open_) open();
    pass(bytes);
  }

  Triage finish() {
    if (!is_open_) open();
    if (!decoder_) return logs::triage_junit(xml_, name_);
    decoder_->finish();
    console_.finish();
    Triage triage = ledger_.finish();
    own_summary_.add_to(triage);
    hints_.seeds = std::move(triage.hints.seeds);
    triage.hints = std::move(hints_);
    if (is_blank_) triage.notes.emplace_back("it is empty");
    return triage;
  }

 private:
  void open() {
    is_open_ = true;
    refuse_other_formats(head_.bytes(), name_);
    if (!logs::is_xml(head_.bytes()))
      decoder_.emplace(head_.bytes(), [this](auto block) { on_block(block); });
    pass(head_.bytes());
  }

  void pass(std::string_view bytes) {
    if (decoder_) {
      decoder_->feed(bytes);
      return;
    }
    xml_ += bytes;
    if (xml_.size() > largest_xml_file) logs::triage_junit(xml_, name_);  // Refuses it.
  }

  void on_block(std::string_view block) {
    // A log tells of its commit and its machine at its start.
    constexpr int blocks_with_hints = 4;
    if (blocks_ == 0) layout_ = logs::layout_of(block);
    const std::string repaired = layout_.is_plain() ? "" : logs::restored(block, layout_);
    if (!layout_.is_plain()) block = repaired;
    if (blocks_ < blocks_with_hints) {
      ++blocks_;
      logs::read_hints(block, hints_);
      is_blank_ = is_blank_ && trim(block).empty();
    }
    console_.feed(block);
    own_summary_.feed(block);
  }

  const std::string& name_;
  Head head_;
  bool is_open_ = false;
  std::string xml_;
  std::optional<logs::Decoder> decoder_;
  int blocks_ = 0;
  bool is_blank_ = true;
  logs::Layout layout_;
  LogHints hints_;
  logs::OwnSummary own_summary_;
  logs::Ledger ledger_;
  logs::Console console_{ledger_};
};

}  // namespace

struct LogReader::State {
  void open() {
    is_open = true;
    if (is_gzip(head.bytes())) gunzip.emplace();
    pass(head.bytes());
  }

  void pass(std::string_view bytes) {
    if (!gunzip) {
      plain.feed(bytes);
      return;
    }
    while (damage.empty()) {
      const std::string_view piece = unpack(bytes);
      if (piece.empty()) break;
      plain.feed(piece);
    }
  }

  /// What came before the damage is still worth reading.
  std::string_view unpack(std::string_view& bytes) {
    try {
      return gunzip ? gunzip->next(bytes) : "";
    } catch (const UserError& error) {
      damage = error.problem().cause;
      return {};
    }
  }

  std::string name;
  Masker masker;
  fs::path source_root;
  Head head;
  bool is_open = false;
  std::optional<Gunzip> gunzip;
  std::string damage;
  PlainReader plain{name};
};

LogReader::LogReader(std::string name, Masker masker, fs::path source_root)
    : state_(new State{.name = std::move(name),
                       .masker = std::move(masker),
                       .source_root = std::move(source_root)}) {}

LogReader::~LogReader() = default;

void LogReader::feed(std::string_view bytes) {
  if (!state_->is_open && !state_->head.fill(bytes)) return;
  if (!state_->is_open) state_->open();
  state_->pass(bytes);
}

Triage LogReader::finish() {
  State& state = *state_;
  if (!state.is_open) state.open();
  Triage triage = state.plain.finish();
  if (!state.damage.empty()) {
    triage.gaps.push_back("only its start could be read: " + state.damage);
  } else if (state.gunzip && !state.gunzip->is_complete()) {
    triage.gaps.emplace_back("the gzip data is cut off, so the end of the log is missing");
  }
  logs::conclude(triage, state.name, state.masker, state.source_root);
  return triage;
}

Triage triage_text(std::string_view bytes) {
  LogReader reader;
  reader.feed(bytes);
  return reader.finish();
}

Triage combined(std::vector<Triage> parts) {
  if (parts.size() == 1) return std::move(parts[0]);
  Triage all;
  std::set<std::string> ids;
  for (Triage& part : parts) {
    for (Failure& failure : part.failures) {
      while (!ids.insert(failure.id).second) failure.id = short_id({failure.id});
      all.failures.push_back(std::move(failure));
    }
    if (part.counts) all.counts = all.counts.value_or(LogCounts()) + *part.counts;
    all.gaps.insert(all.gaps.end(), part.gaps.begin(), part.gaps.end());
    all.notes.insert(all.notes.end(), part.notes.begin(), part.notes.end());
  }
  logs::group_foreign(all);
  return all;
}

}  // namespace assay::ci
