// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <functional>
#include <initializer_list>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "oprt/tensor.h"

namespace oprt::nn {

/// The named tensors of a layer or a network. Copies share them. A network of your own derives
/// from it, and adds its parts as it makes them:
///
///     struct Classifier : nn::Module {
///       explicit Classifier(Random& random) : fc(add_layer("fc", nn::Dense(random, 64, 10))) {}
///       Tensor operator()(const Tensor& x) const { return fc(relu(x)); }
///       nn::Dense fc;
///     };
class Module {
 public:
  /// Handles to everything that is saved, moving statistics too, under names such as
  /// "layer1.0.conv1.weight". Tensor::assign on one changes the network.
  Parameters parameters() const { return parameters_; }

  /// Those that have a gradient: what a Tape watches and an optimizer changes.
  Parameters trainable() const { return trainable_; }

  /// Throws Error if there is none of that name.
  Tensor parameter(const std::string& name) const;

 protected:
  // Each gives its second argument back, and throws Error if a name is taken.
  Tensor add_trainable(const std::string& name, const Tensor& tensor);
  Tensor add_statistic(const std::string& name, const Tensor& tensor);

  /// Adds the tensors of `layer`, with `name` and a dot before their names.
  template <class Layer>
  Layer add_layer(const std::string& name, Layer layer) {
    adopt(name, layer);
    return layer;
  }

 private:
  void adopt(const std::string& name, const Module& layer);

  Parameters parameters_;
  Parameters trainable_;
};

/// Layers applied in turn. Each is named by its position, as in "0.weight".
///
///     const nn::Sequence network{nn::Dense(random, 784, 64), relu, nn::Dense(random, 64, 10)};
class Sequence : public Module {
 public:
  using Function = std::function<Tensor(const Tensor&)>;

  /// A Module that takes a tensor and gives one, or a plain function that does.
  struct Step {
    template <class Layer>
      requires std::is_invocable_r_v<Tensor, const Layer&, const Tensor&>
    Step(Layer layer) {
      if constexpr (std::is_base_of_v<Module, Layer>) tensors = static_cast<const Module&>(layer);
      function = std::move(layer);
    }

    Module tensors;
    Function function;
  };

  Sequence(std::initializer_list<Step> steps = {});

  void append(const Step& step);
  Tensor operator()(const Tensor& x) const;

 private:
  std::vector<Function> functions_;
};

}  // namespace oprt::nn
