// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <initializer_list>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "backends/onednn/format.h"
#include "backends/onednn/versions.h"
#include "core/memory.h"

namespace oprt::onednn {

/// An array for a primitive, laid out as that wants it.
struct Argument {
  int role = 0;                  ///< DNNL_ARG_SRC, DNNL_ARG_WEIGHTS and so on.
  const void* values = nullptr;  ///< If null, the argument is left out.
  Index floats = 0;              ///< The length of a vector that the primitive does not describe.
};

/// The scales of the argument `role`, for a version that takes them when it runs.
Argument scales_of(int role, std::span<const float> scales);

/// The same for the factor of a reorder, which must outlive the run.
Argument factor_of(const float& factor);

/// oneDNN 2 demands the shift in a normalisation's backward pass, which never reads it.
inline Argument unread_shift(std::span<const float> scale) {
  return {DNNL_ARG_SHIFT, scale.data(), std::ssize(scale)};
}

/// A primitive that is ready to run, for any thread. After its first run it allocates nothing.
class Plan {
 public:
  explicit Plan(Choice choice);

  /// Whether it is oneDNN's own plain loop, which is no faster than ours.
  bool is_reference() const;

  /// How it wants a tensor of `dtype` in `role`. A role is always asked for with the same type.
  FormatPtr format(int role, DType dtype = DType::float32);

  Argument read(int role, TensorData& tensor);
  Argument write(int role, TensorData& tensor);

  /// Memory for an argument that is no tensor, such as the workspace. Null if there is no such
  /// role.
  Block room_for(int role) const;

  /// Has finished when it returns.
  void run(std::span<const Argument> arguments);
  void run(std::initializer_list<Argument> arguments) { run(std::span(arguments)); }

 private:
  struct Slot {
    int role;
    Handle<dnnl_memory_t, dnnl_memory_destroy> memory{};
    FormatPtr format{};
  };

  RawDesc desc(int role) const;

  // These need the mutex held.
  Slot& slot(int role);
  void bind(const Argument& argument);

  Choice choice_;
  bool is_slight_;  ///< Too little work to be worth waking other threads.
  Handle<dnnl_primitive_t, dnnl_primitive_destroy> primitive_;
  Handle<dnnl_stream_t, dnnl_stream_destroy> stream_;
  std::mutex mutex_;
  std::vector<Slot> slots_;
  std::vector<dnnl_exec_arg_t> bound_;
};

using PlanPtr = std::shared_ptr<Plan>;

}  // namespace oprt::onednn
