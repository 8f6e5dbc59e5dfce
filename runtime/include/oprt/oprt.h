// SPDX-License-Identifier: Apache-2.0
#pragma once

// The whole public API. Nothing outside this folder is stable.
#include "oprt/autograd.h"
#include "oprt/backend.h"
#include "oprt/dtype.h"
#include "oprt/error.h"
#include "oprt/graph.h"
#include "oprt/nn.h"
#include "oprt/onnx.h"
#include "oprt/ops.h"
#include "oprt/profiler.h"
#include "oprt/random.h"
#include "oprt/resnet.h"
#include "oprt/shape.h"
#include "oprt/tensor.h"
