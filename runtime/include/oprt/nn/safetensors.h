// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "oprt/tensor.h"

// The safetensors format. Every DType is read and written, and BF16 is read as float32. A header
// may have 16 MiB, and a tensor Shape::max_rank axes. Reading takes at most the memory of the
// tensors, and that of the largest once more; no size in a header is believed beyond the file's.
// Every Error names the file, the tensor if there is one, and the cause.

namespace oprt::nn {

using Metadata = std::map<std::string, std::string>;

struct TensorFile {
  Parameters tensors;
  Metadata metadata;
};

/// Waits for the values. Replaces `file` in one step, so a failure leaves what was there. Names and
/// metadata must be UTF-8.
void save_safetensors(const std::filesystem::path& file, const Parameters& tensors,
                      const Metadata& metadata = {});

TensorFile load_safetensors(const std::filesystem::path& file);

struct LoadOptions {
  /// Whether the source may have names that the network lacks. PyTorch's "num_batches_tracked" is
  /// always passed over.
  bool allow_extra = false;
};

/// Overwrites each tensor of `network` with that of its name in `source`, converting between
/// floating types. If any is missing, misshapen or extra, the Error lists them and nothing changes.
void assign_parameters(const Parameters& network, const Parameters& source,
                       const LoadOptions& options = {});

/// assign_parameters from a file, as in `load_parameters(network.parameters(), "a.safetensors")`.
Metadata load_parameters(const Parameters& network, const std::filesystem::path& file,
                         const LoadOptions& options = {});

}  // namespace oprt::nn
