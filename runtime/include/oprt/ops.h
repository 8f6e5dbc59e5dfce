// SPDX-License-Identifier: Apache-2.0
#pragma once

// The operators, with MXNet's semantics and defaults where it has them.
//
// Each checks its arguments, throws Error if they are wrong, and otherwise returns at once while
// the engine computes the values. Unless it says otherwise, an operator takes tensors of one
// floating type, gives that type, and has a gradient for each of them. A negative axis counts from
// the end. Later versions may add members at the end of an options struct, and enumerators.
#include "oprt/ops/activation.h"
#include "oprt/ops/arithmetic.h"
#include "oprt/ops/convolution.h"
#include "oprt/ops/detection.h"
#include "oprt/ops/image.h"
#include "oprt/ops/index.h"
#include "oprt/ops/loss.h"
#include "oprt/ops/normalization.h"
#include "oprt/ops/product.h"
#include "oprt/ops/reduce.h"
#include "oprt/ops/rnn.h"
#include "oprt/ops/shape.h"
