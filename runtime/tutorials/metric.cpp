// SPDX-License-Identifier: Apache-2.0
#include "tutorials/metric.h"

#include <cstdio>
#include <sstream>
#include <stdexcept>

namespace oprt::tutorial {
namespace {

void claim(bool holds, std::string_view metric, double value, const char* relation, double bound) {
  std::ostringstream text;
  text.precision(4);
  text << metric << ": " << value << (holds ? " (must be " : ", but must be ") << relation << bound;
  if (!holds) throw std::runtime_error(text.str());
  std::printf("%s)\n", text.str().c_str());
}

}  // namespace

void report_progress(int step, int steps, double loss) {
  if (5 * (step + 1) / steps == 5 * step / steps) return;
  std::printf("Step %d of %d: loss %.3f\n", step + 1, steps, loss);
  std::fflush(stdout);
}

void claim_at_least(std::string_view metric, double value, double bound) {
  claim(value >= bound, metric, value, "at least ", bound);
}

void claim_below(std::string_view metric, double value, double bound) {
  claim(value < bound, metric, value, "below ", bound);
}

}  // namespace oprt::tutorial
