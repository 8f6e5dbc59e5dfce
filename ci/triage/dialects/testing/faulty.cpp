// SPDX-License-Identifier: Apache-2.0
// Commits the fault that its argument names, for a sanitizer or the C library to report.

#undef NDEBUG

#include <pthread.h>
#include <unistd.h>

#include <array>
#include <cassert>
#include <climits>
#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <string_view>

namespace faulty {

int* volatile pointer = nullptr;
volatile int number = INT_MAX;

void clean() {}

void use_after_free() {
  pointer = new int(1);
  delete pointer;
  number = *pointer;
}

void leak() {
  for (int count = 0; count < 10; ++count) pointer = new int(count);
}

void null_write() {
  *pointer = 1;
}

void overflow() {
  number = number + 1;
}

void* bump(void* /*argument*/) {
  number = 1;
  return nullptr;
}

void race() {
  pthread_t thread{};
  pthread_create(&thread, nullptr, bump, nullptr);
  usleep(100'000);
  bump(nullptr);
  pthread_join(thread, nullptr);
}

void uninitialised() {
  pointer = new int;
  if (*pointer == 7) number = 0;
}

void uncaught() {
  throw std::out_of_range("no such row");
}

void assertion() {
  assert(number < 0);
}

void bad_free() {
  pointer = static_cast<int*>(std::calloc(16, sizeof(int)));
  std::free(pointer + 1);
}

void smash() {
  std::array<char, 16> buffer{};
  number = 64;
  std::memset(buffer.data(), 'x', static_cast<std::size_t>(number));
}

}  // namespace faulty

int main(int argc, char** argv) {
  using namespace faulty;
  struct Mode {
    std::string_view name;
    void (*run)();
  };
  for (const auto& [name, run] :
       {Mode{"clean", clean}, Mode{"use_after_free", use_after_free}, Mode{"leak", leak},
        Mode{"null_write", null_write}, Mode{"overflow", overflow}, Mode{"race", race},
        Mode{"uninitialised", uninitialised}, Mode{"uncaught", uncaught},
        Mode{"assertion", assertion}, Mode{"bad_free", bad_free}, Mode{"smash", smash}}) {
    if (argc != 2 || name != argv[1]) continue;
    run();
    return 0;
  }
  return 2;
}
