// SPDX-License-Identifier: Apache-2.0
#pragma once

// Layers, optimizers and files of weights. Names, defaults and initial values follow PyTorch, so
// that weights can move between the two.
#include "oprt/nn/layers.h"
#include "oprt/nn/module.h"
#include "oprt/nn/optimizers.h"
#include "oprt/nn/safetensors.h"
