// SPDX-License-Identifier: Apache-2.0
#include <onnx/onnx_pb.h>

#include "onnx/encoding.h"
#include "onnx/types.h"

namespace oprt::onnx {
namespace {

namespace proto = ::onnx;

void write(const GraphDescription& graph, proto::GraphProto& out);

void write(const Tensor& tensor, proto::TensorProto& out) {
  out.set_data_type(code_of(tensor.dtype()));
  out.mutable_dims()->Add(tensor.shape().begin(), tensor.shape().end());
  const std::vector<std::byte> bytes = tensor.to_bytes();
  if (!bytes.empty()) out.set_raw_data(bytes.data(), bytes.size());
}

void write(const OnnxValue& value, proto::ValueInfoProto& out) {
  out.set_name(value.name);
  auto& type = *out.mutable_type()->mutable_tensor_type();
  type.set_elem_type(code_of(value.dtype));
  if (!value.lengths) return;
  auto& shape = *type.mutable_shape();
  for (const std::int64_t length : *value.lengths) {
    auto& axis = *shape.add_dim();
    if (length != OnnxValue::any_length) axis.set_dim_value(length);
  }
}

struct AttributeWriter {
  using Kind = proto::AttributeProto;
  Kind& out;

  Kind::AttributeType operator()(std::int64_t value) const {
    out.set_i(value);
    return Kind::INT;
  }
  Kind::AttributeType operator()(float value) const {
    out.set_f(value);
    return Kind::FLOAT;
  }
  Kind::AttributeType operator()(const std::string& value) const {
    out.set_s(value);
    return Kind::STRING;
  }
  Kind::AttributeType operator()(const Tensor& value) const {
    write(value, *out.mutable_t());
    return Kind::TENSOR;
  }
  Kind::AttributeType operator()(const Subgraph& value) const {
    write(*value, *out.mutable_g());
    return Kind::GRAPH;
  }
  Kind::AttributeType operator()(const Integers& values) const {
    out.mutable_ints()->Add(values.begin(), values.end());
    return Kind::INTS;
  }
  Kind::AttributeType operator()(const std::vector<float>& values) const {
    out.mutable_floats()->Add(values.begin(), values.end());
    return Kind::FLOATS;
  }
  Kind::AttributeType operator()(const Names& values) const {
    for (const std::string& value : values) out.add_strings(value);
    return Kind::STRINGS;
  }
};

void write(const NodeDescription& node, proto::NodeProto& out) {
  out.set_op_type(node.type);
  if (!node.name.empty()) out.set_name(node.name);
  for (const std::string& input : node.inputs) out.add_input(input);
  for (const std::string& output : node.outputs) out.add_output(output);
  for (const auto& [name, value] : node.attributes) {
    proto::AttributeProto& attribute = *out.add_attribute();
    attribute.set_name(name);
    attribute.set_type(std::visit(AttributeWriter{attribute}, value));
  }
}

void write(const GraphDescription& graph, proto::GraphProto& out) {
  out.set_name("graph");
  for (const OnnxValue& input : graph.inputs) write(input, *out.add_input());
  for (const OnnxValue& output : graph.outputs) write(output, *out.add_output());
  for (const NodeDescription& node : graph.nodes) write(node, *out.add_node());
  for (const auto& [name, tensor] : graph.initializers) {
    proto::TensorProto& initializer = *out.add_initializer();
    initializer.set_name(name);
    write(tensor, initializer);
  }
}

std::string serialize(const google::protobuf::MessageLite& message) {
  if (message.ByteSizeLong() > most_encoded_bytes) throw Error("ONNX cannot hold 2 GiB in a file");
  return message.SerializeAsString();
}

}  // namespace

std::string encode(const ModelDescription& model) {
  proto::ModelProto out;
  out.set_ir_version(proto::IR_VERSION);
  out.set_producer_name("oprt");
  out.add_opset_import()->set_version(model.opset);
  write(model.graph, *out.mutable_graph());
  return serialize(out);
}

std::string encode(const Tensor& tensor) {
  proto::TensorProto out;
  write(tensor, out);
  return serialize(out);
}

}  // namespace oprt::onnx
