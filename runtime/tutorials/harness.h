// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <stdexcept>
#include <vector>

#include "oprt/error.h"
#include "oprt/random.h"
#include "tutorials/options.h"
#include "tutorials/picture.h"

namespace oprt::tutorial {

struct Tutorial {
  const char* name;
  const char* summary;                                   ///< For --help.
  void (*body)(const Options& options, Random& random);  ///< Throws if its result is wrong.
  std::vector<Flag> flags{};
  /// What --help says of IMAGE. Null if the tutorial takes none.
  const char* image = "A PNG, JPEG, BMP or GIF file; without one, the tutorial draws its own";
};

/// A fault in the user's files, rather than in oprt.
class BadInput : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Gives what `read` gives, and turns what it throws into BadInput.
template <class Read>
auto from_user(const Read& read) {
  try {
    return read();
  } catch (const Error& error) {
    throw BadInput(error.message());
  } catch (const std::runtime_error& error) {
    throw BadInput(error.what());
  }
}

/// The body of main(): reads the arguments, prints the seeds, and runs the tutorial. Returns 2 for
/// wrong usage or BadInput; 1 if it threw anything else, or if the back end or a requested debug
/// check took no part; else 0.
int run(const Tutorial& tutorial, int argc, char** argv);

}  // namespace oprt::tutorial
