// SPDX-License-Identifier: Apache-2.0
#include <fcntl.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "ci/record/json.h"
#include "ci/store/bundle.h"
#include "ci/store/bundle_check.h"
#include "support/base64.h"
#include "support/encoding.h"
#include "support/errors.h"
#include "support/gzip.h"
#include "support/hasher.h"

namespace assay::ci {
namespace {

constexpr std::size_t deepest = 32;
constexpr int most_keys = 10'000;  // An object of ordered keys takes quadratic time to read.

[[noreturn]] void refuse(const std::string& cause, int line = 0) {
  throw UserError({.place = {.line = line},
                   .cause = "the bundle is damaged: " + cause,
                   .hint = "copy or export it again"});
}

/// Refuses what would take deep recursion or a long time.
void check_shape(std::string_view json) {
  std::vector<int> keys;
  bool is_in_string = false;
  for (std::size_t i = 0; i < json.size(); ++i) {
    const char c = json[i];
    if (c == '"') is_in_string = !is_in_string;
    if (is_in_string) {
      i += c == '\\' ? 1 : 0;
    } else if (c == '{' || c == '[') {
      keys.push_back(0);
      if (keys.size() > deepest) throw std::length_error("a record is nested too deeply");
    } else if ((c == '}' || c == ']') && !keys.empty()) {
      keys.pop_back();
    } else if (c == ':' && !keys.empty() && ++keys.back() > most_keys) {
      throw std::length_error("a record has too many keys");
    }
  }
}

Json made_printable(const Json& json) {
  if (json.is_string()) return printable(json.get_ref<const std::string&>());
  if (!json.is_structured()) return json;
  Json copy = json.is_array() ? Json::array() : Json::object();
  for (const auto& item : json.items())
    (json.is_array() ? copy.emplace_back() : copy[printable(item.key())]) =
        made_printable(item.value());
  return copy;
}

template <typename Record>
Record record_from(std::string_view json) {
  const bool is_plain = std::ranges::all_of(json, [](char c) { return c >= ' ' && c <= '~'; }) &&
                        !contains(json, "\\");
  return is_plain ? from_json_text<Record>(json)
                  : from_json_text<Record>(dump(made_printable(Json::parse(json)), -1));
}

void add_content(std::map<std::string, std::string>& contents, std::string_view json,
                 const char* key) {
  const Json record = Json::parse(json);
  auto content = from_base64(record.at("base64").get_ref<const std::string&>());
  if (!content) throw std::invalid_argument("a file is not in base64");
  contents[printable(record.at(key).get<std::string>())] = std::move(*content);
}

/// A kind that a later assay added is passed over.
void add_record(Bundle& bundle, std::string_view kind, std::string_view json) {
  check_shape(json);
  Run& run = bundle.run;
  if (kind == "result") {
    run.results.push_back(record_from<Result>(json));
  } else if (kind == "failure") {
    run.failures.push_back(record_from<Failure>(json));
  } else if (kind == "batch") {
    run.batches.push_back(record_from<Batch>(json));
  } else if (kind == "build") {
    run.builds.push_back(record_from<Build>(json));
  } else if (kind == "start") {
    run.start = record_from<RunStart>(json);
  } else if (kind == "end") {
    run.end = record_from<RunEnd>(json);
  } else if (kind == "listing") {
    const Json record = made_printable(Json::parse(json));
    bundle.listings.push_back({.program = record.at("program"),
                               .digest = record.at("digest"),
                               .total = record.value("total", std::size_t{0})});
  } else if (kind == "file") {
    add_content(bundle.files, json, "path");
  } else if (kind == "blob") {
    add_content(bundle.blobs, json, "id");
  }
}

/// Calls `visit(line, its number)` for each line that is not blank, without the blanks around it.
template <typename Visit>
void each_line(std::string_view text, const Visit& visit) {
  for (int number = 1; !text.empty(); ++number) {
    const std::size_t end = std::min(text.find('\n'), text.size() - 1) + 1;
    if (const auto line = trim(text.substr(0, end)); !line.empty()) visit(line, number);
    text.remove_prefix(end);
  }
}

void check_format(std::string_view text) {
  const std::string_view head = first_line(text.substr(0, 256));
  if (!head.starts_with(bundle_mark)) {
    throw UserError({.cause = text.empty() ? "it is empty" : "it is no bundle",
                     .hint = "'assay export' writes one"});
  }
  const int format = parse_integer<int>(head.substr(bundle_mark.size())).value_or(0);
  if (format < 1) refuse("its first line names no format", 1);
  if (format > bundle_format) {
    throw UserError(
        {.cause = "a newer assay wrote this bundle, in format " + std::to_string(format),
         .hint = "upgrade assay"});
  }
}

/// Gives the text without its last line.
std::string_view check_digest(std::string_view text) {
  const std::size_t last = trim(text).data() - text.data() + trim(text).rfind('\n') + 1;
  const std::string_view trailer = trim(text.substr(last));
  if (!trailer.starts_with("sha256 ")) refuse("it is cut short, or has something after its end");
  Hasher hasher(Hash::sha256);
  each_line(text.substr(0, last), [&](std::string_view line, int /*number*/) {
    hasher.add(line);
    hasher.add("\n");
  });
  if (to_lower(trailer) != "sha256 " + hasher.hex()) refuse("its checksum does not match");
  return text.substr(0, last);
}

Bundle read_text(std::string_view text) {
  check_format(text);
  Bundle bundle;
  each_line(check_digest(text), [&](std::string_view line, int number) {
    const std::size_t space = std::min(line.find(' '), line.size());
    try {
      add_record(bundle, line.substr(0, space), line.substr(space));
    } catch (const std::exception& error) {
      refuse(shorten(printable(error.what()), 200), number);
    }
  });
  if (const std::string flaw = flaw_in(bundle); !flaw.empty()) refuse(shorten(flaw, 300));
  return bundle;
}

/// Unpacks twice, so that one which is too large is refused in no memory.
std::string unpacked(std::string_view bytes) {
  std::uint64_t size = 0;
  Gunzip gunzip;
  gunzip.feed(bytes, [&](std::string_view piece) {
    if (size == 0 && !is_bundle(piece)) check_format(piece);
    size += piece.size();
    if (size > largest_bundle) {
      throw UserError({.cause = "it is larger than " + format_size(largest_bundle),
                       .hint = "export the run in shards, or with fewer artifacts"});
    }
  });
  if (!gunzip.is_complete()) refuse("it is cut short");
  std::string text;
  text.reserve(size);
  Gunzip().feed(bytes, [&](std::string_view piece) { text += piece; });
  return text;
}

}  // namespace

bool is_bundle(std::string_view bytes) {
  constexpr std::size_t enough = 256;
  std::string head(bytes.substr(0, enough));
  if (is_gzip(bytes)) {
    try {
      head = Gunzip().next(bytes).substr(0, enough);
    } catch (const UserError&) {
      return false;
    }
  }
  return first_line(decode_text(head)).starts_with(bundle_mark);
}

bool is_bundle_file(const fs::path& path) {
  std::error_code error;
  if (!fs::is_regular_file(path, error)) return false;
  const Fd file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::array<char, 1024> head{};
  const auto count = file.is_open() ? read(file.get(), head.data(), head.size()) : 0;
  return count > 0 && is_bundle({head.data(), static_cast<std::size_t>(count)});
}

Bundle read_bundle(std::string_view bytes, const std::string& name) {
  try {
    std::string text;
    if (is_gzip(bytes)) bytes = text = unpacked(bytes);
    const bool is_plain = bytes.starts_with(bundle_mark) && !contains(bytes.substr(0, 64), "\r");
    if (!is_plain && is_bundle(bytes)) bytes = text = decode_text(bytes);
    return read_text(bytes);
  } catch (const UserError& error) {
    Problem problem = error.problem();
    problem.place.file = name;
    throw UserError(std::move(problem));
  }
}

}  // namespace assay::ci
