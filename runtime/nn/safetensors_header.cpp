// SPDX-License-Identifier: Apache-2.0
#include "nn/safetensors_header.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <set>

#include "core/text.h"
#include "oprt/error.h"

namespace oprt::nn {
namespace {

using Json = nlohmann::json;
using Event = Json::parse_event_t;

constexpr const char* metadata_key = "__metadata__";

struct TypeName {
  std::string_view name;
  DType dtype;
};

constexpr std::array type_names{TypeName{"F32", DType::float32}, TypeName{"F64", DType::float64},
                                TypeName{"F16", DType::float16}, TypeName{"I8", DType::int8},
                                TypeName{"U8", DType::uint8},    TypeName{"I32", DType::int32},
                                TypeName{"I64", DType::int64},   TypeName{"BOOL", DType::boolean},
                                TypeName{"BF16", DType::float32}};

std::string printable(std::string_view text) {
  constexpr std::size_t longest = 200;
  std::string line(text.substr(0, longest));
  std::ranges::replace_if(line, [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
  return text.size() > longest ? line + "..." : line;
}

std::vector<std::int64_t> read_sizes(const Json& entry, const char* key) {
  const auto is_size = [](const Json& value) {
    return value.is_number_unsigned() && std::in_range<std::int64_t>(value.get<std::uint64_t>());
  };
  const auto list = entry.find(key);
  if (list == entry.end() || !list->is_array() ||
      !std::all_of(list->begin(), list->end(), is_size)) {
    throw Error(concat("'", key, "' must be a list of whole numbers from 0 to 2^63 - 1"));
  }
  return list->get<std::vector<std::int64_t>>();
}

StoredTensor read_entry(const std::string& name, const Json& entry) {
  const auto field = entry.find("dtype");
  if (field == entry.end() || !field->is_string()) throw Error("'dtype' must be a string");
  const auto& type_name = field->get_ref<const std::string&>();
  const auto* const type = std::ranges::find(type_names, type_name, &TypeName::name);
  if (type == type_names.end()) throw Error(concat("oprt has no dtype ", in_quotes(type_name)));
  const bool is_bfloat16 = type_name == "BF16";

  const Shape shape(read_sizes(entry, "shape"));
  const std::vector<std::int64_t> offsets = read_sizes(entry, "data_offsets");
  if (offsets.size() != 2 || offsets[0] > offsets[1]) {
    throw Error("'data_offsets' must be a start, and an end that is not before it");
  }
  const std::int64_t bytes = offsets[1] - offsets[0];
  const auto width = static_cast<std::int64_t>(is_bfloat16 ? 2 : size_of(type->dtype));
  if (bytes % width != 0 || bytes / width != shape.elements()) {
    throw Error(concat(type_name, " ", shape, " has ", shape.elements(), " elements of ", width,
                       " bytes, but 'data_offsets' span ", bytes));
  }
  return {name,
          shape,
          type->dtype,
          is_bfloat16,
          static_cast<std::uint64_t>(offsets[0]),
          static_cast<std::uint64_t>(offsets[1])};
}

/// Takes each entry as the parser ends it. Only so can it see a repeated key, and stop deep nesting
/// before it costs memory.
class EntryReader {
 public:
  /// Whether the parser is to keep `value`.
  bool see(int depth, Event event, const Json& value) {
    if (depth == 0) {
      if (event == Event::object_start || event == Event::object_end) return true;
      throw Error("the header is not a JSON object");
    }
    if (depth == 1 && event == Event::key) {
      name_ = value.get<std::string>();
      fields_.clear();
      if (!names_.insert(name_).second) throw Error(concat(subject(), ": it is listed twice"));
      return true;
    }
    try {
      return depth == 1 ? see_entry(event, value) : see_field(depth, event, value);
    } catch (const Error& error) {
      throw Error(concat(subject(), ": ", error.message()), error);
    }
  }

  SafetensorsHeader header;

 private:
  std::string subject() const {
    return name_ == metadata_key ? "the metadata" : concat("tensor ", in_quotes(name_));
  }

  bool see_entry(Event event, const Json& value) {
    if (event == Event::object_start) return true;
    if (event == Event::value && value.is_null() && name_ == metadata_key) return true;
    if (event != Event::object_end) throw Error("it is not a JSON object");
    if (name_ == metadata_key) {
      read_metadata(value);
    } else {
      header.tensors.push_back(read_entry(name_, value));
    }
    return false;
  }

  bool see_field(int depth, Event event, const Json& value) {
    if (event == Event::object_start || (event == Event::array_start && depth > 2)) {
      throw Error("it is nested too deeply");
    }
    if (event == Event::key && !fields_.insert(value.get<std::string>()).second) {
      throw Error(concat(in_quotes(value.get<std::string>()), " is given twice"));
    }
    return true;
  }

  void read_metadata(const Json& object) {
    for (const auto& [key, value] : object.get_ref<const Json::object_t&>()) {
      if (!value.is_string()) throw Error(concat(in_quotes(key), " must be a string"));
      header.metadata[key] = value.get<std::string>();
    }
  }

  std::string name_;
  std::set<std::string> names_;
  std::set<std::string> fields_;
};

void require_tiling(const std::vector<StoredTensor>& tensors, std::uint64_t data_bytes) {
  std::uint64_t position = 0;
  for (const StoredTensor& tensor : tensors) {
    if (tensor.end > data_bytes) {
      throw Error(concat("tensor ", in_quotes(tensor.name), ": it ends at byte ", tensor.end,
                         " of the data, but there are only ", data_bytes,
                         "; is the file cut short?"));
    }
    if (tensor.begin != position) {
      throw Error(concat("tensor ", in_quotes(tensor.name), ": it starts at byte ", tensor.begin,
                         " of the data, but those before it end at ", position));
    }
    position = tensor.end;
  }
  if (position != data_bytes) {
    throw Error(concat("the last ", data_bytes - position, " bytes belong to no tensor"));
  }
}

std::string json_string(const std::string& text) {
  try {
    return Json(text).dump();
  } catch (const Json::exception&) {
    throw Error(concat(in_quotes(text), " is not UTF-8"));
  }
}

}  // namespace

std::string in_quotes(std::string_view name) {
  return concat("'", printable(name), "'");
}

SafetensorsHeader parse_header(std::string_view text, std::uint64_t data_bytes) {
  // The parser would take it for the end.
  if (text.find('\0') != std::string_view::npos) throw Error("the header holds a zero byte");
  EntryReader reader;
  try {
    std::ignore = Json::parse(
        text, [&](int depth, Event event, Json& value) { return reader.see(depth, event, value); });
  } catch (const Json::exception& error) {
    throw Error(concat("the header is not valid JSON: ", printable(error.what())));
  }
  std::ranges::sort(reader.header.tensors, {},
                    [](const StoredTensor& tensor) { return std::pair(tensor.begin, tensor.end); });
  require_tiling(reader.header.tensors, data_bytes);
  return std::move(reader.header);
}

std::string format_header(const SafetensorsHeader& header) {
  std::string metadata;
  for (const auto& [key, value] : header.metadata) {
    metadata += concat(metadata.empty() ? "" : ",", json_string(key), ":", json_string(value));
  }
  std::string text = metadata.empty() ? "" : concat(json_string(metadata_key), ":{", metadata, "}");
  for (const StoredTensor& tensor : header.tensors) {
    if (tensor.name == metadata_key) throw Error(concat("no tensor may be named ", metadata_key));
    const Json entry{{"dtype", std::ranges::find(type_names, tensor.dtype, &TypeName::dtype)->name},
                     {"shape", std::vector(tensor.shape.begin(), tensor.shape.end())},
                     {"data_offsets", {tensor.begin, tensor.end}}};
    text += concat(text.empty() ? "" : ",", json_string(tensor.name), ":", entry.dump());
  }
  text = concat("{", text, "}");
  text.resize((text.size() + 7) / 8 * 8, ' ');
  return text;
}

}  // namespace oprt::nn
