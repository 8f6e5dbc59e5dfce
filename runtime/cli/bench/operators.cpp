// SPDX-License-Identifier: Apache-2.0
#include "cli/bench/operators.h"

#include <algorithm>
#include <array>
#include <memory>

#include "core/portable.h"
#include "core/text.h"
#include "oprt/error.h"
#include "oprt/ops.h"

namespace oprt::cli {
namespace {

/// Draws the inputs of one case, and hands out its attributes.
class Maker {
 public:
  Maker(const BenchCase& c, DType dtype) : shape(c.shape), unread_(c.attributes), dtype_(dtype) {}

  Index attribute(const std::string& name, Index fallback) {
    known_ += concat(known_.empty() ? "" : ", ", name);
    const auto entry = unread_.extract(name);
    return entry ? entry.mapped() : fallback;
  }
  /// The same for each spatial axis.
  PerAxis per_axis(const std::string& name, Index fallback) {
    return PerAxis(std::max<std::size_t>(shape.rank(), 3) - 2, attribute(name, fallback));
  }

  Tensor constant(const Shape& lengths, float low = -1, float high = 1) {
    return cast(random_.uniform(lengths, low, high), dtype_);
  }
  Tensor indices(const Shape& lengths, Index limit) {
    if (limit < 1) throw Error("there must be one word or class at least");
    return cast(random_.uniform(lengths, 0, static_cast<float>(limit) - 0.5F), DType::int64);
  }
  Tensor data() { return data(shape); }
  Tensor data(const Shape& lengths) { return made_.data.emplace_back(constant(lengths)); }
  Tensor parameter(const Shape& lengths) { return parameter(constant(lengths)); }
  Tensor parameter(const Tensor& value) {
    return made_.parameters.emplace_back(cast(value, dtype_));
  }

  Workload finish(std::function<Tensor()> call) {
    if (!unread_.empty()) {
      throw Error(concat("unknown attribute '", unread_.begin()->first, "'; this operator has ",
                         known_.empty() ? "none" : known_));
    }
    made_.call = std::move(call);
    return made_;
  }

  const Shape shape;

 private:
  std::map<std::string, Index> unread_;
  std::string known_;
  DType dtype_;
  Random random_{1};
  Workload made_;
};

using Action = std::function<Tensor()>;

Index last_of(const Shape& shape) {
  return shape[shape.rank() - 1];
}

Action time_fully_connected(Maker& m) {
  const Index hidden = m.attribute("hidden", 64);
  const bool flatten = m.attribute("flatten", 1) != 0;
  const Index features =
      flatten ? m.shape.elements() / std::max<Index>(m.shape[0], 1) : last_of(m.shape);
  return [=, x = m.data(), w = m.parameter({hidden, features}), b = m.parameter({hidden})] {
    return fully_connected(x, w, b, {flatten});
  };
}

Action time_dropout(Maker& m) {
  return [x = m.data(), random = std::make_shared<Random>(1)] { return dropout(x, *random); };
}

Action time_batch_norm(Maker& m) {
  const Shape channels{m.shape[1]};
  return [x = m.data(), gamma = m.parameter(channels), beta = m.parameter(channels),
          mean = m.constant(channels), variance = m.constant(channels, 1, 2)] {
    return batch_norm(x, gamma, beta, mean, variance, {.fix_gamma = false});
  };
}

Action time_softmax_output(Maker& m) {
  return [x = m.data(), label = m.indices({m.shape[0]}, m.shape[1])] {
    return softmax_output(x, label);
  };
}

template <Tensor (*function)(const Tensor&, const Tensor&, const RegressionOutputOptions&)>
Action time_regression(Maker& m) {
  return [x = m.data(), label = m.constant(m.shape)] { return function(x, label, {}); };
}

Action time_svm_output(Maker& m) {
  return
      [x = m.data(), label = m.indices({m.shape[0]}, m.shape[1])] { return svm_output(x, label); };
}

Action time_l2_normalization(Maker& m) {
  return [x = m.data()] { return l2_normalization(x); };
}

Action time_layer_norm(Maker& m) {
  const Shape line{last_of(m.shape)};
  return [x = m.data(), gamma = m.parameter(line), beta = m.parameter(line)] {
    return layer_norm(x, gamma, beta);
  };
}

Action time_instance_norm(Maker& m) {
  return [x = m.data(), gamma = m.parameter({m.shape[1]}), beta = m.parameter({m.shape[1]})] {
    return instance_norm(x, gamma, beta);
  };
}

Action time_group_norm(Maker& m) {
  return [groups = m.attribute("groups", 1), x = m.data(), gamma = m.parameter({m.shape[1]}),
          beta = m.parameter({m.shape[1]})] { return group_norm(x, gamma, beta, {groups}); };
}

Action time_embedding(Maker& m) {
  const Index words = m.attribute("words", 10000);
  return [indices = m.indices(m.shape, words),
          weight = m.parameter({words, m.attribute("features", 128)})] {
    return embedding(indices, weight);
  };
}

Action time_correlation(Maker& m) {
  const CorrelationOptions options{.window = m.attribute("window", 1),
                                   .max_displacement = m.attribute("max_displacement", 1),
                                   .stride = m.attribute("stride", 1)};
  return [=, a = m.data(), b = m.data()] { return correlation(a, b, options); };
}

Action time_spatial_transformer(Maker& m) {
  const Tensor turn = Tensor::from({6}, {0.8F, 0.2F, 0, -0.2F, 0.8F, 0});
  return [x = m.data(), transform = m.parameter(broadcast_to(turn, {m.shape[0], 6}))] {
    return spatial_transformer(x, transform, x.shape()[2], x.shape()[3]);
  };
}

PatchOptions patch_options(Maker& m) {
  return {m.per_axis("window", 3), m.per_axis("stride", 1), m.per_axis("padding", 0)};
}

Action time_im2col(Maker& m) {
  return [options = patch_options(m), x = m.data()] { return im2col(x, options); };
}

Action time_col2im(Maker& m) {
  const PatchOptions options = patch_options(m);
  const Tensor columns = m.data(im2col(Tensor::placeholder(m.shape), options).shape());
  return [=, size = PerAxis(m.shape.begin() + 2, m.shape.end())] {
    return col2im(columns, size, options);
  };
}

Action time_rnn(Maker& m) {
  const RnnOptions options{.hidden = m.attribute("hidden", 128),
                           .layers = m.attribute("layers", 1),
                           .bidirectional = m.attribute("bidirectional", 0) != 0};
  const Tensor values = m.constant({rnn_parameter_count(m.shape[2], options)}, -0.1F, 0.1F);
  return [=, x = m.data(), parameters = m.parameter(values)] {
    return rnn(x, parameters, {}, {}, options).output;
  };
}

Action time_lrn(Maker& m) {
  return [size = m.attribute("size", 3), x = m.data()] { return lrn(x, {.size = size}); };
}

Action time_convolution(Maker& m) {
  const Index filters = m.attribute("filters", 64);
  PerAxis weight = m.per_axis("window", 3);
  const Index groups = m.attribute("groups", 1);
  weight.insert(weight.begin(), {filters, m.shape[1] / std::max<Index>(groups, 1)});
  const ConvolutionOptions options{m.per_axis("stride", 1), m.per_axis("padding", 0),
                                   m.per_axis("dilation", 1), groups};
  return [=, x = m.data(), w = m.parameter(Shape(weight)), b = m.parameter({filters})] {
    return convolution(x, w, b, options);
  };
}

Action time_pooling(Maker& m) {
  const PoolingOptions options{.window = m.per_axis("window", 2),
                               .stride = m.per_axis("stride", 2)};
  return [=, x = m.data()] { return pooling(x, options); };
}

Action time_softmax(Maker& m) {
  return [x = m.data()] { return softmax(x); };
}

Action time_relu(Maker& m) {
  return [x = m.data()] { return relu(x); };
}

Action time_add(Maker& m) {
  return [a = m.data(), b = m.data()] { return add(a, b); };
}

Action time_matmul(Maker& m) {
  return [a = m.data(), b = m.data()] { return matmul(a, b, {.transpose_b = true}); };
}

struct Entry {
  std::string_view name;
  Action (*make)(Maker&);
};

constexpr auto entries = std::to_array<Entry>({
    {"fully_connected", time_fully_connected},
    {"dropout", time_dropout},
    {"batch_norm", time_batch_norm},
    {"softmax_output", time_softmax_output},
    {"linear_regression_output", time_regression<linear_regression_output>},
    {"logistic_regression_output", time_regression<logistic_regression_output>},
    {"mae_regression_output", time_regression<mae_regression_output>},
    {"svm_output", time_svm_output},
    {"l2_normalization", time_l2_normalization},
    {"layer_norm", time_layer_norm},
    {"instance_norm", time_instance_norm},
    {"group_norm", time_group_norm},
    {"embedding", time_embedding},
    {"correlation", time_correlation},
    {"spatial_transformer", time_spatial_transformer},
    {"im2col", time_im2col},
    {"col2im", time_col2im},
    {"rnn", time_rnn},
    {"lrn", time_lrn},
    {"convolution", time_convolution},
    {"pooling", time_pooling},
    {"softmax", time_softmax},
    {"relu", time_relu},
    {"add", time_add},
    {"matmul", time_matmul},
});

}  // namespace

std::string_view default_cases() {
  return R"(fully_connected 32,3,256,256 hidden=64 flatten=1
fully_connected 32,3,256,256 hidden=64 flatten=0
dropout 32,3,256,256
batch_norm 32,3,256,256
softmax_output 32,3,256,256
linear_regression_output 32,3,256,256
logistic_regression_output 32,3,256,256
mae_regression_output 32,3,256,256
svm_output 32,3,256,256
l2_normalization 32,3,256,256
layer_norm 32,3,256,256
instance_norm 32,3,256,256
group_norm 32,3,256,256 groups=1
embedding 64,512 words=10000 features=128
correlation 8,16,64,64 window=3 max_displacement=2 stride=1
spatial_transformer 32,3,256,256
im2col 32,3,128,128 window=3 stride=1 padding=1
col2im 32,3,128,128 window=3 stride=1 padding=1  # The shape of the images.
rnn 32,32,128 hidden=128 layers=1 bidirectional=0  # An LSTM.
lrn 32,3,256,256 size=3
convolution 8,64,56,56 filters=64 window=3 stride=1 padding=1
pooling 8,64,56,56 window=2 stride=2  # The maximum.
softmax 1024,1024
relu 32,3,256,256
add 32,3,256,256
matmul 8,256,256  # Times the transpose of another such.
)";
}

Workload make_workload(const BenchCase& c, DType dtype) {
  const auto* const entry = std::ranges::find_if(entries, [&](const Entry& one) {
    std::string joined(one.name);  // As in MXNet's "FullyConnected", once that is in lower case.
    std::erase(joined, '_');
    return one.name == c.op || joined == c.op;
  });
  if (entry == entries.end()) {
    throw Error(concat("unknown operator '", c.op, "'; 'oprt bench --list' gives the known ones"));
  }
  Maker maker(c, dtype);
  return maker.finish(entry->make(maker));
}

}  // namespace oprt::cli
