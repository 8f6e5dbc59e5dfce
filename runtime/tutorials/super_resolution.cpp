// SPDX-License-Identifier: Apache-2.0
// Enlarges a picture with an ONNX model: the user's, or a small one that it writes and trains.
#include <cmath>
#include <cstdio>

#include "onnx/encoding.h"
#include "onnx/files.h"
#include "onnx/stored_case.h"
#include "oprt/oprt.h"
#include "tutorials/harness.h"
#include "tutorials/metric.h"
#include "tutorials/pixels.h"

namespace {

using namespace oprt;
using namespace oprt::tutorial;
namespace fs = std::filesystem;

constexpr std::int64_t factor = 3;

/// After ESPCN (Shi et al., 2016): convolutions on the small image, then a pixel shuffle. The input
/// is added before the shuffle, so the network only has to learn what repeating pixels gets wrong.
onnx::ModelDescription describe_model(Random& random, std::int64_t channels) {
  using onnx::Integers;
  const Integers any_grey{-1, 1, -1, -1};
  return {.opset = 13,
          .graph = {.inputs = {{"small", DType::float32, any_grey}},
                    .outputs = {{"large", DType::float32, any_grey}},
                    .initializers = {{"w1", random.normal({channels, 1, 3, 3}, 0, 0.3F)},
                                     {"b1", Tensor::full({channels}, 0)},
                                     {"w2", Tensor::full({factor * factor, channels, 3, 3}, 0)}},
                    .nodes = {{"Conv", {"small", "w1", "b1"}, {"a"}, {{"pads", Integers(4, 1)}}},
                              {"Tanh", {"a"}, {"b"}},
                              {"Conv", {"b", "w2"}, {"c"}, {{"pads", Integers(4, 1)}}},
                              {"Add", {"c", "small"}, {"d"}},
                              {"DepthToSpace", {"d"}, {"large"}, {{"blocksize", factor}}}}}};
}

/// Blobs with soft edges, from 0 to 1.
Tensor draw(Random& random, std::int64_t count, std::int64_t channels, std::int64_t side) {
  const Tensor coarse = random.normal({count, channels, side / 12, side / 12});
  return sigmoid(3 * resize(coarse, {.size = {side, side}, .interpolation = Interpolation::cubic}));
}

Tensor shrink(const Tensor& x) {
  return pooling(x, {PoolingKind::average, {factor, factor}, {factor, factor}});
}

Tensor repeat_pixels(const Tensor& small, const Tensor& large) {
  return resize(small, {.size = {large.shape()[2], large.shape()[3]}});
}

fs::path make_model(const Options& options, Random& random) {
  onnx::ModelDescription description = describe_model(random, options.quick ? 8 : 32);
  const std::string untrained = onnx::encode(description);
  const OnnxModel model = OnnxModel::from_bytes(std::as_bytes(std::span(untrained)));
  nn::Adam optimizer(model.trainable());
  const int steps = options.quick ? 100 : 5000;
  for (int step = 0; step < steps; ++step) {
    const Tensor large = draw(random, options.quick ? 4 : 16, 1, 48);
    optimizer.set_rate((options.quick ? 0.03 : 0.01) * nn::one_cycle(step, steps));
    Tape tape(model.trainable());
    const Tensor loss = squared_error(model(shrink(large)), large);
    optimizer.step(tape.gradients(loss));
    report_progress(step, steps, 1000 * loss.item());
  }
  description.graph.initializers = model.parameters();
  fs::path file = options.out / "super_resolution.onnx";
  from_user([&] { onnx::write_encoded(file, onnx::encode(description)); });
  return file;
}

/// Throws BadInput unless it takes images (N, 1 or 3, height, width).
const std::vector<std::int64_t>& input_lengths(const OnnxModel& model) {
  const std::vector<OnnxValue>& inputs = model.inputs();
  if (inputs.size() != 1 || !inputs[0].lengths || inputs[0].lengths->size() != 4) {
    throw BadInput("the model must have one input, of images (N, 1 or 3, height, width)");
  }
  return *inputs[0].lengths;
}

/// A model for grey images does each colour in turn.
Tensor enlarge(const OnnxModel& model, const Tensor& x) {
  if (input_lengths(model)[1] != 1) return model(x);
  std::vector<Tensor> colours = split(x, {1, 1, 1}, 1);
  for (Tensor& colour : colours) colour = model(colour);
  return concatenate(colours, 1);
}

/// In peak signal-to-noise ratio, over repeating the pixels.
double decibels_gained(const OnnxModel& model, const Tensor& large) {
  const Tensor small = shrink(large);
  return 10 * std::log10(squared_error(repeat_pixels(small, large), large).item() /
                         squared_error(enlarge(model, small), large).item());
}

void super_resolve(const Options& options, Random& random) {
  const std::optional<fs::path> given = options.path("--model");
  const fs::path file = given ? *given : make_model(options, random);
  const OnnxModel model = from_user([&] { return OnnxModel::load(file); });
  if (given) {
    for (const fs::path& data_set : onnx::find_data_sets(fs::absolute(file).parent_path())) {
      for (const char* kind : {"input", "output"})
        from_user([&] { onnx::load_tensors(data_set, kind); });
      onnx::check_data_set(model, data_set, {.absolute = 1e-4});
      std::printf("The output matches that stored in %s\n", data_set.c_str());
    }
  } else {
    claim_at_least("Decibels gained on a new picture",
                   decibels_gained(model, draw(random, 1, 3, 96)), options.quick ? 1 : 6);
  }

  Picture small = options.image.value_or(picture_of(shrink(draw(random, 1, 3, 192))));
  if (const auto& lengths = input_lengths(model); lengths[2] > 0 && lengths[3] > 0) {
    small = small.stretched(static_cast<int>(lengths[3]), static_cast<int>(lengths[2]));
  }
  const Tensor x = to_batch({small});
  const Tensor y = from_user([&] { return enlarge(model, x); });
  if (y.shape().rank() != 4 || y.shape()[1] != 3) throw BadInput("the model gives no image");
  if (current_backend() != Backend::reference) {
    const BackendScope reference(Backend::reference);
    claim_below("Largest difference from the reference back end",
                max(abs(y - enlarge(model, x))).item(), 1e-3);
  }
  options.save("super_resolution.png", picture_of(concatenate({repeat_pixels(x, y), y}, 3)));
}

}  // namespace

int main(int argc, char** argv) {
  return run({.name = "tutorial_super_resolution",
              .summary = "Enlarges a picture with an ONNX model, beside one with repeated pixels.",
              .body = super_resolve,
              .flags = {{"--model", Value::file,
                         "An ONNX model; any test_data_set_N folder beside it is checked too"}}},
             argc, argv);
}
