// SPDX-License-Identifier: Apache-2.0
#include "core/settings.h"
#include "engine/engine.h"

namespace oprt {
namespace {

struct DrainAtThreadEnd {
  Engine* engine;
  ~DrainAtThreadEnd() { engine->drain(); }
};

}  // namespace

Engine& global_engine() {
  // A static destructor would run too late: oneDNN and CUDA make their statics after the engine, so
  // lose them first, while work may still be using them. Thread-local destructors run before all.
  static auto* const engine = new Engine(settings().engine_threads);
  thread_local const DrainAtThreadEnd drain{engine};
  return *engine;
}

}  // namespace oprt
