// SPDX-License-Identifier: Apache-2.0
#include <onnx/onnx_pb.h>

#include <bit>

#include "onnx/encoding.h"
#include "onnx/errors.h"
#include "onnx/files.h"
#include "onnx/types.h"
#include "ops/checks.h"

namespace oprt::onnx {
namespace {

namespace proto = ::onnx;
using Folder = std::filesystem::path;

static_assert(std::endian::native == std::endian::little, "ONNX stores its bytes little-endian");

template <class Message>
Message parse(std::string_view bytes, std::string_view kind) {
  if (bytes.size() > most_encoded_bytes) {
    throw Error(concat("has ", bytes.size(), " bytes; the limit is 2 GiB"));
  }
  Message message;
  if (!message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
    throw Error(concat("is not an ONNX ", kind, ", is cut short, or nests over 100 messages deep (",
                       bytes.size(), " bytes)"));
  }
  return message;
}

template <class Element, class Field>
std::vector<Element> list_of(const Field& field) {
  return {field.begin(), field.end()};
}

template <class Element, class Field>
Tensor from_field(const Shape& shape, DType dtype, const Field& field) {
  if (field.size() != shape.elements()) {
    throw Error(
        concat(dtype, " ", shape, " needs ", shape.elements(), " values, not ", field.size()));
  }
  const std::vector<Element> values = list_of<Element>(field);
  return Tensor::from_bytes(shape, dtype, std::as_bytes(std::span(values)));
}

Tensor from_typed_field(const Shape& shape, DType dtype, const proto::TensorProto& tensor) {
  if (dtype == DType::float32) return from_field<float>(shape, dtype, tensor.float_data());
  if (dtype == DType::float64) return from_field<double>(shape, dtype, tensor.double_data());
  if (dtype == DType::int64) return from_field<std::int64_t>(shape, dtype, tensor.int64_data());
  // The narrow types, and the bits of float16, are each widened to an int32.
  if (size_of(dtype) == 1) return from_field<std::uint8_t>(shape, dtype, tensor.int32_data());
  if (size_of(dtype) == 2) return from_field<std::uint16_t>(shape, dtype, tensor.int32_data());
  return from_field<std::int32_t>(shape, dtype, tensor.int32_data());
}

Tensor read_tensor(const proto::TensorProto& tensor, const Folder& folder) {
  const DType dtype = dtype_of_code(tensor.data_type());
  const Shape shape(list_of<std::int64_t>(tensor.dims()));
  if (tensor.has_segment()) refuse("a tensor in segments");
  if (tensor.data_location() == proto::TensorProto::EXTERNAL) {
    std::map<std::string, std::string> entries;
    for (const auto& entry : tensor.external_data()) entries[entry.key()] = entry.value();
    const Index size = ops::checked_product(shape.elements(), static_cast<Index>(size_of(dtype)));
    const std::string bytes = read_external(folder, entries, size);
    return Tensor::from_bytes(shape, dtype, std::as_bytes(std::span(bytes)));
  }
  if (!tensor.has_raw_data()) return from_typed_field(shape, dtype, tensor);
  return Tensor::from_bytes(shape, dtype, std::as_bytes(std::span(tensor.raw_data())));
}

OnnxValue read_value(const proto::ValueInfoProto& info) {
  const proto::TypeProto& type = info.type();
  if (type.has_sequence_type()) refuse("type sequence");
  if (type.has_optional_type()) refuse("type optional");
  if (type.has_map_type()) refuse("type map");
  if (type.has_sparse_tensor_type()) refuse("type sparse tensor");
  OnnxValue value{.name = info.name(), .dtype = dtype_of_code(type.tensor_type().elem_type())};
  if (!type.tensor_type().has_shape()) return value;
  Integers& lengths = value.lengths.emplace();
  for (const auto& axis : type.tensor_type().shape().dim()) {
    const bool is_fixed = axis.has_dim_value() && axis.dim_value() >= 0;
    lengths.push_back(is_fixed ? axis.dim_value() : OnnxValue::any_length);
  }
  return value;
}

/// The first files have no `type`: the field that is filled tells it.
proto::AttributeProto::AttributeType type_of(const proto::AttributeProto& attribute) {
  using Kind = proto::AttributeProto;
  if (attribute.type() != Kind::UNDEFINED) return attribute.type();
  if (attribute.has_i()) return Kind::INT;
  if (attribute.has_f()) return Kind::FLOAT;
  if (attribute.has_s()) return Kind::STRING;
  if (attribute.has_t()) return Kind::TENSOR;
  if (attribute.has_g()) return Kind::GRAPH;
  if (attribute.floats_size() > 0) return Kind::FLOATS;
  return attribute.strings_size() > 0 ? Kind::STRINGS : Kind::INTS;
}

GraphDescription read_graph(const proto::GraphProto& graph, const Folder& folder, bool is_nested);

Attribute read_attribute(const proto::AttributeProto& attribute, const Folder& folder) {
  using Kind = proto::AttributeProto;
  switch (type_of(attribute)) {
    case Kind::INT:
      return attribute.i();
    case Kind::FLOAT:
      return attribute.f();
    case Kind::STRING:
      return attribute.s();
    case Kind::TENSOR:
      return read_tensor(attribute.t(), folder);
    case Kind::GRAPH:
      return std::make_shared<const GraphDescription>(read_graph(attribute.g(), folder, true));
    case Kind::INTS:
      return list_of<std::int64_t>(attribute.ints());
    case Kind::FLOATS:
      return list_of<float>(attribute.floats());
    case Kind::STRINGS:
      return list_of<std::string>(attribute.strings());
    default:
      refuse(concat("attribute type ", Kind::AttributeType_Name(attribute.type())));
  }
}

bool is_standard(const std::string& domain) {
  return domain.empty() || domain == "ai.onnx";
}

NodeDescription read_node(const proto::NodeProto& node, std::size_t position,
                          const Folder& folder) {
  NodeDescription read{.type = is_standard(node.domain())
                                   ? node.op_type()
                                   : concat(node.domain(), ".", node.op_type()),
                       .inputs = list_of<std::string>(node.input()),
                       .outputs = list_of<std::string>(node.output()),
                       .name = node.name()};
  for (const auto& attribute : node.attribute()) {
    try {
      const bool is_new =
          read.attributes.emplace(attribute.name(), read_attribute(attribute, folder)).second;
      if (!is_new) throw Error("is given twice");
    } catch (const std::exception&) {
      rethrow_at(concat(node_place(position, read.name, read.type), ": attribute ",
                        quote(attribute.name())));
    }
  }
  return read;
}

GraphDescription read_graph(const proto::GraphProto& graph, const Folder& folder, bool is_nested) {
  if (graph.sparse_initializer_size() > 0) refuse("a sparse initializer");
  GraphDescription read;
  for (const auto& tensor : graph.initializer()) {
    at_place(concat("initializer ", quote(tensor.name())), [&] {
      const bool is_new =
          read.initializers.emplace(tensor.name(), read_tensor(tensor, folder)).second;
      if (!is_new) throw Error("is given twice");
    });
  }
  const auto declared = [&](std::string_view kind, const proto::ValueInfoProto& info) {
    // A subgraph need not give types, and nothing uses them.
    if (is_nested) return OnnxValue{.name = info.name()};
    return at_place(concat(kind, quote(info.name())), [&] { return read_value(info); });
  };
  for (const auto& input : graph.input()) {
    if (!read.initializers.contains(input.name())) read.inputs.push_back(declared("input ", input));
  }
  for (const auto& output : graph.output()) read.outputs.push_back(declared("output ", output));
  for (const auto& node : graph.node())
    read.nodes.push_back(read_node(node, read.nodes.size(), folder));
  return read;
}

std::int64_t read_opset(const proto::ModelProto& model) {
  for (const auto& opset : model.opset_import()) {
    if (is_standard(opset.domain())) return opset.version();
  }
  // Opsets came with IR version 3. They follow the graph, so a later file without any is not whole.
  if (model.ir_version() < 3) return 1;
  if (model.opset_import_size() == 0) throw Error("names no opset; it may be cut short");
  return 0;
}

}  // namespace

std::string library_version() {
  return OPRT_ONNX_VERSION;
}

ModelDescription decode_model(std::string_view bytes, const Folder& folder) {
  const auto model = parse<proto::ModelProto>(bytes, "model");
  if (!model.has_graph()) throw Error(concat("holds no ONNX graph (", bytes.size(), " bytes)"));
  return {.opset = read_opset(model), .graph = read_graph(model.graph(), folder, false)};
}

Tensor decode_tensor(std::string_view bytes) {
  return read_tensor(parse<proto::TensorProto>(bytes, "tensor"), {});
}

}  // namespace oprt::onnx
