// SPDX-License-Identifier: Apache-2.0
// Trains one small MSG-Net (Zhang and Dana, 2017) to paint any picture in either of two styles.
#include <array>
#include <cmath>
#include <string>
#include <vector>

#include "oprt/oprt.h"
#include "tutorials/harness.h"
#include "tutorials/metric.h"
#include "tutorials/pixels.h"
#include "tutorials/scenes.h"

namespace {

using namespace oprt;
using namespace oprt::tutorial;

struct Size {
  std::int64_t channels;
  int training_side;
  int final_side;
  int steps;
  double style_left;    ///< The share of the distance to a style that may remain.
  double content_kept;  ///< The correlation to reach.
};

constexpr Size full{16, 64, 256, 5000, 0.3, 0.6};
constexpr Size quick{8, 24, 48, 300, 0.8, 0.4};

/// How the channels of each sample go together, wherever in the picture: (N, C, C).
Tensor gram_matrix(const Tensor& features) {
  const Shape& shape = features.shape();
  const Tensor rows = reshape(features, {shape[0], shape[1], -1});
  return matmul(rows, rows, {.transpose_b = true}) /
         static_cast<double>(shape[1] * shape[2] * shape[3]);
}

/// Pads by reflection, as zeros would leave a frame around the painting.
nn::Sequence reflected_convolution(Random& random, std::int64_t inputs, std::int64_t outputs,
                                   std::int64_t stride = 1) {
  const auto reflect = [](const Tensor& x) {
    return pad(x, {.before = {0, 0, 1, 1}, .mode = PadMode::reflect});
  };
  return {reflect, nn::Convolution(random, inputs, outputs, {3, 3}, {.stride = {stride, stride}})};
}

/// Doubles the size, without the chequered pattern that a transposed convolution leaves.
nn::Sequence upsampling_convolution(Random& random, std::int64_t inputs, std::int64_t outputs) {
  const auto enlarge = [](const Tensor& x) { return resize(x, {.scale = {2, 2}}); };
  return {enlarge, reflected_convolution(random, inputs, outputs)};
}

/// Mixes the channels of the content as the Gram matrix of a style directs.
class Inspiration : public nn::Module {
 public:
  Inspiration(Random& random, std::int64_t channels)
      : weight_(add_trainable("weight", random.uniform({1, channels, channels}, -4, 4))),
        target_(Tensor::full({1, channels, channels}, 0)) {}

  /// The target is a recorded result, through which the encoder learns. So it is no parameter, and
  /// its handle is rebound: writing to the old array would cut that path.
  void set_target(const Tensor& gram) { target_ = gram; }

  Tensor operator()(const Tensor& x) const {
    const Tensor rows = reshape(x, {x.shape()[0], x.shape()[1], -1});
    return reshape_like(matmul(matmul(weight_, target_), rows, {.transpose_a = true}), x);
  }

 private:
  Tensor weight_;
  Tensor target_;
};

class MsgNet : public nn::Module {
 public:
  MsgNet(Random& random, std::int64_t c)
      : encoder_(add_layer(
            "encoder", nn::Sequence{reflected_convolution(random, 3, c), nn::InstanceNorm(c), relu,
                                    reflected_convolution(random, c, 2 * c, 2),
                                    nn::InstanceNorm(2 * c), relu})),
        inspiration_(add_layer("inspiration", Inspiration(random, 2 * c))),
        residual_(add_layer("residual", nn::Sequence{nn::InstanceNorm(2 * c), relu,
                                                     reflected_convolution(random, 2 * c, 2 * c)})),
        // No instance norm here: it would take away the mean colour that the style has just given.
        decoder_(
            add_layer("decoder", nn::Sequence{upsampling_convolution(random, 2 * c, c), softsign,
                                              reflected_convolution(random, c, 3), sigmoid})) {}

  /// The same encoder looks at the style and at the content.
  void set_style(const Tensor& style) { inspiration_.set_target(gram_matrix(encoder_(style))); }

  Tensor operator()(const Tensor& content) const {
    const Tensor x = inspiration_(encoder_(content));
    return decoder_(x + residual_(x));
  }

 private:
  nn::Sequence encoder_;
  Inspiration inspiration_;
  nn::Sequence residual_;
  nn::Sequence decoder_;
};

/// Measures style by the Gram matrices of features at three scales. The paper takes its features
/// from a trained VGG; random filters describe colour and texture well enough, and need no
/// download.
class Critic {
 public:
  Critic(Random& random, std::int64_t c)
      : filters_{random.normal({c, 3, 3, 3}), random.normal({2 * c, 3, 3, 3}),
                 random.normal({2 * c, 3, 3, 3})} {}

  Tensor style_of(const Tensor& picture) const {
    std::vector<Tensor> grams;
    Tensor x = picture - 0.5;
    for (const Tensor& filter : filters_) {
      if (!grams.empty()) x = shrink(x, 2);
      grams.push_back(flatten(gram_matrix(relu(convolution(x, filter)))));
    }
    return concatenate(grams, 1);
  }

  static Tensor shrink(const Tensor& x, std::int64_t factor) {
    return pooling(
        x, {.kind = PoolingKind::average, .window = {factor, factor}, .stride = {factor, factor}});
  }

 private:
  std::array<Tensor, 3> filters_;
};

/// The mean correlation of pairs of pictures' coarse brightness: 1 if their shapes are the same.
Tensor likeness(const Tensor& a, const Tensor& b) {
  const auto outline = [](const Tensor& picture) {
    const Tensor brightness = mean(Critic::shrink(picture, 4), {.axes = {1}});
    return l2_normalization(brightness - mean(brightness, {.axes = {1, 2}, .keep = true}));
  };
  return mean(sum(outline(a) * outline(b), {.axes = {1, 2}}));
}

struct Style {
  Tensor picture;
  Tensor grams;

  /// Relative to the style's own size, so that a faint style and a bold one count alike.
  Tensor distance(const Tensor& other_grams) const {
    return sum(square(other_grams - grams)) / (sum(square(grams)) + 1e-6);
  }
};

/// Warm stripes, or cool dots.
Picture draw_style(int side, bool stripes) {
  Picture picture(side, side, stripes ? Colour{250, 200, 60} : Colour{20, 50, 120});
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      if (stripes && (x + y) % 8 < 4) picture.fill(x, y, 1, 1, {150, 30, 20});
      if (!stripes && std::hypot(x % 8 - 3.5, y % 8 - 3.5) < 3)
        picture.fill(x, y, 1, 1, {150, 230, 230});
    }
  }
  return picture;
}

void train(MsgNet& network, const Critic& critic, const std::vector<Style>& styles,
           const Size& size, Random& random) {
  nn::Adam optimizer(network.trainable());
  for (int step = 0; step < size.steps; ++step) {
    const Style& style = styles[step % styles.size()];
    const Tensor content = to_batch({draw_scene(random, size.training_side).picture});
    optimizer.set_rate(0.005 * nn::one_cycle(step, size.steps));
    Tape tape(network.trainable());
    network.set_style(style.picture);
    const Tensor painting = network(content);
    const Tensor loss =
        style.distance(critic.style_of(painting)) + 0.5 * (1 - likeness(painting, content));
    optimizer.step(tape.gradients(loss));
    report_progress(step, size.steps, loss.item());
  }
}

void paint(const Options& options, Random& random) {
  Size size = options.quick ? quick : full;
  size.steps = options.count("--steps").value_or(size.steps);
  std::vector samples{draw_style(size.training_side, true), draw_style(size.training_side, false)};
  if (const auto file = options.path("--style")) {
    samples[0] = from_user([&] { return Picture::load(*file).square(2 * size.training_side); });
  }
  const Critic critic(random, size.channels);
  std::vector<Style> styles;
  for (const Picture& sample : samples) {
    const Tensor picture = to_batch({sample});
    styles.push_back({picture, critic.style_of(picture)});
  }
  MsgNet network(random, size.channels);
  train(network, critic, styles, size, random);

  const auto in_both_styles = [&](const Tensor& content) {
    std::vector<Tensor> paintings;
    for (const Style& style : styles) {
      network.set_style(style.picture);
      paintings.push_back(network(content));
    }
    return paintings;
  };

  const int side = size.final_side;
  const Picture original =
      options.image ? options.image->square(side) : draw_scene(random, side).picture;
  Picture sheet(3 * side, side);
  sheet.paste(0, 0, original);
  for (int i = 0; const Tensor& painting : in_both_styles(to_batch({original}))) {
    sheet.paste((i + 1) * side, 0, picture_of(painting));
    sheet.paste((i + 1) * side, 0, samples[i].square(side / 4));
    ++i;
  }
  options.save("style_transfer.png", sheet);

  std::vector unseen(8, original);
  for (Picture& picture : unseen) picture = draw_scene(random, size.training_side).picture;
  const Tensor content = to_batch(unseen);
  const std::vector<Tensor> paintings = in_both_styles(content);
  const auto distance = [&](const Tensor& first, const Tensor& second) {
    return (styles[0].distance(critic.style_of(first)) +
            styles[1].distance(critic.style_of(second)))
        .item();
  };
  const double left = distance(paintings[0], paintings[1]);
  claim_below("Distance to the styles, over that of the new pictures themselves",
              left / distance(content, content), size.style_left);
  claim_below("The same, over that with the styles swapped",
              left / distance(paintings[1], paintings[0]), size.style_left);
  claim_at_least("Likeness to the pictures",
                 (likeness(paintings[0], content) + likeness(paintings[1], content)).item() / 2,
                 size.content_kept);
}

}  // namespace

int main(int argc, char** argv) {
  return run({.name = "tutorial_style_transfer",
              .summary = "Trains a small MSG-Net on two styles, and paints a picture in each.",
              .body = paint,
              .flags = {{"--style", Value::file, "A picture to take the place of the first style"},
                        {"--steps", Value::count, "Pictures to train on (default: 5000)"}}},
             argc, argv);
}
