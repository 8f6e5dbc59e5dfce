// SPDX-License-Identifier: Apache-2.0
// Preloaded into assay and assay-trace, it fails one of their calls, or all from that one on.
// FAULT_KIND is `write` or `spawn`. FAULT_FROM and FAULT_TO number the calls to fail, from 1.
// The processes count together in the file FAULT_COUNTER, which holds an int.
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <string_view>

namespace {

struct Plan {
  std::string_view kind;
  long from = 0;
  long to = 0;
  int* counter = nullptr;
};

Plan read_plan() {
  const char* kind = std::getenv("FAULT_KIND");
  if (kind == nullptr || !std::string_view(program_invocation_short_name).starts_with("assay"))
    return {};
  const auto file = static_cast<int>(
      syscall(SYS_openat, AT_FDCWD, std::getenv("FAULT_COUNTER"), O_RDWR | O_CLOEXEC));
  void* counter = mmap(nullptr, sizeof(int), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  const auto number = [](const char* name) { return std::strtol(std::getenv(name), nullptr, 10); };
  return {kind, number("FAULT_FROM"), number("FAULT_TO"), static_cast<int*>(counter)};
}

bool is_due(std::string_view kind) {
  static const Plan plan = read_plan();
  if (kind != plan.kind) return false;
  const int call = ++std::atomic_ref(*plan.counter);
  return call >= plan.from && call <= plan.to;
}

template <typename Result, typename... Arguments>
Result real(const char* name, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

template <typename Result, typename... Arguments>
Result failing(std::string_view kind, const char* name, Arguments... arguments) {
  if (!is_due(kind)) return real<Result>(name, arguments...);
  errno = kind == "write" ? ENOSPC : EAGAIN;
  return -1;
}

}  // namespace

// Each takes the C library's name only in the object file, so the declarations need not agree.
#define INSTEAD_OF(name, Result, ...)                   \
  Result instead_of_##name(__VA_ARGS__) __asm__(#name); \
  Result instead_of_##name(__VA_ARGS__)

INSTEAD_OF(write, ssize_t, int fd, const void* data, size_t size) {
  return failing<ssize_t>("write", "write", fd, data, size);
}
INSTEAD_OF(pwrite64, ssize_t, int fd, const void* data, size_t size, off_t offset) {
  return failing<ssize_t>("write", "pwrite64", fd, data, size, offset);
}
INSTEAD_OF(fdatasync, int, int fd) {
  return failing<int>("write", "fdatasync", fd);
}
INSTEAD_OF(fsync, int, int fd) {
  return failing<int>("write", "fsync", fd);
}
INSTEAD_OF(ftruncate64, int, int fd, off_t size) {
  return failing<int>("write", "ftruncate64", fd, size);
}
INSTEAD_OF(mkdir, int, const char* path, mode_t mode) {
  return failing<int>("write", "mkdir", path, mode);
}
INSTEAD_OF(rename, int, const char* from, const char* to) {
  return failing<int>("write", "rename", from, to);
}
INSTEAD_OF(symlink, int, const char* target, const char* path) {
  return failing<int>("write", "symlink", target, path);
}
INSTEAD_OF(open, int, const char* path, int flags, mode_t mode) {
  return failing<int>((flags & O_CREAT) != 0 ? "write" : "read", "open", path, flags, mode);
}
INSTEAD_OF(open64, int, const char* path, int flags, mode_t mode) {
  return failing<int>((flags & O_CREAT) != 0 ? "write" : "read", "open64", path, flags, mode);
}
INSTEAD_OF(fork, pid_t, void) {
  return failing<pid_t>("spawn", "fork");
}
INSTEAD_OF(pipe2, int, int* ends, int flags) {
  return failing<int>("spawn", "pipe2", ends, flags);
}
INSTEAD_OF(execve, int, const char* path, char** argv, char** environment) {
  return failing<int>("spawn", "execve", path, argv, environment);
}
INSTEAD_OF(posix_spawn, int, pid_t* child, const char* path, void* actions, void* attributes,
           char** argv, char** environment) {
  if (is_due("spawn")) return EAGAIN;
  return real<int>("posix_spawn", child, path, actions, attributes, argv, environment);
}
INSTEAD_OF(pthread_create, int, void* thread, void* attributes, void* start, void* argument) {
  if (is_due("spawn")) return EAGAIN;
  return real<int>("pthread_create", thread, attributes, start, argument);
}
