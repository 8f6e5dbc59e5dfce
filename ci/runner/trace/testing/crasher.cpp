// SPDX-License-Identifier: Apache-2.0
// Crashes, or nearly does, in the way that its argument names.

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <csetjmp>
#include <csignal>
#include <cstdlib>
#include <stdexcept>
#include <string_view>

namespace crasher {

int* volatile nowhere = nullptr;
void (*volatile no_function)() = nullptr;
volatile int sink = 0;
char* page = nullptr;
sigjmp_buf safe_place;

// Writing to `sink` after a call keeps the caller's frame on the stack.

[[gnu::always_inline]] inline void store() {
  *nowhere = 1;
}

[[gnu::noinline]] void segv() {
  store();
  sink = 1;
}

[[gnu::noinline]] void null_call() {
  no_function();
  sink = 2;
}

[[gnu::noinline]] void overflow() {
  if (sink >= 0) overflow();
  sink = 3;
}

[[gnu::noinline]] void give_up() {
  std::abort();
}

[[gnu::noinline]] void uncaught() {
  throw std::runtime_error("lost");
}

template <void (*Work)()>
void on_worker() {
  pthread_t thread{};
  const auto start = [](void*) -> void* {
    Work();
    return nullptr;
  };
  pthread_create(&thread, nullptr, start, nullptr);
  pthread_join(thread, nullptr);
}

void handle_segv(void (*handler)(int)) {
  static std::array<char, 1 << 17> room;
  const stack_t stack{.ss_sp = room.data(), .ss_size = room.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_ONSTACK;
  sigaction(SIGSEGV, &action, nullptr);
}

template <void (*Work)()>
void handler_exits() {
  handle_segv([](int) { std::exit(255); });
  Work();
}

void handler_aborts() {
  handle_segv([](int) { give_up(); });
  segv();
}

void handler_raises() {
  handle_segv([](int number) {
    std::signal(number, SIG_DFL);
    std::raise(number);
  });
  segv();
}

void jump_back() {
  handle_segv([](int) { siglongjmp(safe_place, 1); });
  // NOLINTNEXTLINE(modernize-avoid-setjmp-longjmp): the way that real programs recover.
  if (sigsetjmp(safe_place, 1) == 0) segv();
}

void unprotect() {
  page = static_cast<char*>(mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  handle_segv([](int) { mprotect(page, 1, PROT_WRITE); });
  for (int count = 0; count < 2000; ++count) {
    mprotect(page, 1, PROT_NONE);
    *static_cast<volatile char*>(page) = 1;
  }
}

void recover_and_abort() {
  jump_back();
  give_up();
}

[[gnu::noinline]] void wait_on_worker() {
  pthread_setname_np(pthread_self(), "worker");
  sink = static_cast<int>(write(STDOUT_FILENO, "ready\n", 6));
  while (sink >= 0) pause();
}

/// The parent waits in the kernel, where no tracer can stop it.
void unstoppable() {
  // NOLINTNEXTLINE(bugprone-unsafe-functions): that wait is what is wanted.
  if (vfork() == 0) wait_on_worker();
}

void main_thread_leaves() {
  static pthread_t main_thread = pthread_self();
  pthread_t thread{};
  const auto start = [](void*) -> void* {
    pthread_join(main_thread, nullptr);
    segv();
    return nullptr;
  };
  pthread_create(&thread, nullptr, start, nullptr);
  pthread_exit(nullptr);
}

void execute_self() {
  execl("/proc/self/exe", "crasher", "segv", nullptr);
}

/// Each process starts the next in a new session and exits, for some seconds at most.
void hop() {
  for (int count = 0; count < 3000 && fork() == 0; ++count) {
    setsid();
    usleep(1000);
  }
}

}  // namespace crasher

int main(int argc, char** argv) {
  using namespace crasher;
  struct Mode {
    std::string_view name;
    void (*run)();
  };
  for (const auto& [name, run] : {
           Mode{"segv", segv},
           Mode{"segv_on_worker", on_worker<segv>},
           Mode{"null_call", null_call},
           Mode{"overflow", overflow},
           Mode{"overflow_on_worker", on_worker<overflow>},
           Mode{"abort", give_up},
           Mode{"uncaught", uncaught},
           Mode{"handler_exits", handler_exits<segv>},
           Mode{"handler_exits_on_worker", on_worker<handler_exits<segv>>},
           Mode{"handler_exits_after_null_call", handler_exits<null_call>},
           Mode{"handler_exits_after_overflow", handler_exits<overflow>},
           Mode{"handler_aborts", handler_aborts},
           Mode{"handler_raises", handler_raises},
           Mode{"jump_back", jump_back},
           Mode{"unprotect", unprotect},
           Mode{"recover_and_abort", recover_and_abort},
           Mode{"main_thread_leaves", main_thread_leaves},
           Mode{"execute_on_worker", on_worker<execute_self>},
           Mode{"hang", on_worker<wait_on_worker>},
           Mode{"unstoppable", unstoppable},
           Mode{"hop", hop},
       }) {
    if (argc >= 2 && name == argv[1]) run();
  }
  return 1;
}
