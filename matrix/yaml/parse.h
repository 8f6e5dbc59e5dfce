// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "matrix/yaml/node.h"
#include "matrix/yaml/source.h"

namespace assay::matrix::yaml {

/// The file's one document. Throws UserError for bad syntax, a repeated key, or a passed limit.
Node parse(const Source& source);

}  // namespace assay::matrix::yaml
