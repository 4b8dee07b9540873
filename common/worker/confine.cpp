#include "common/worker/confine.hpp"

#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include <cstring>
#include <vector>

#include "common/base/errors.hpp"

namespace histeq {
namespace {

#ifdef __x86_64__
constexpr unsigned kArchitecture = AUDIT_ARCH_X86_64;
constexpr std::initializer_list<unsigned> kForks{SYS_fork, SYS_vfork};
#else
constexpr unsigned kArchitecture = AUDIT_ARCH_AARCH64;
constexpr std::initializer_list<unsigned> kForks{};
#endif

constexpr unsigned kSecondNumbering = 0x40000000;  // x32, which reaches the same calls.
constexpr rlim_t kMostFileBytes = rlim_t{2} << 30;
constexpr rlim_t kMostDescriptors = 512;

// "No such call" makes the C library fall back from clone3, whose flags a filter cannot read.
constexpr sock_filter kRefuse = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS);
constexpr sock_filter kAllow = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);

constexpr sock_filter load(unsigned offset) { return BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offset); }

constexpr sock_filter skip(std::uint16_t test, unsigned value, std::uint8_t if_true,
                           std::uint8_t if_false) {
  return BPF_JUMP(BPF_JMP | BPF_K | test, value, if_true, if_false);
}

std::vector<sock_filter> filter() {
  std::vector<sock_filter> program{
      load(offsetof(seccomp_data, arch)), skip(BPF_JEQ, kArchitecture, 1, 0),    kRefuse,
      load(offsetof(seccomp_data, nr)),   skip(BPF_JGE, kSecondNumbering, 0, 1), kRefuse};
  std::vector<unsigned> refused{SYS_clone3,  SYS_ptrace,       SYS_unshare,        SYS_shmget,
                                SYS_msgget,  SYS_memfd_create, SYS_io_uring_setup, SYS_setsid,
                                SYS_setpgid, SYS_execve,       SYS_execveat};
  refused.insert(refused.end(), kForks);
  for (const unsigned call : refused)
    program.insert(program.end(), {skip(BPF_JEQ, call, 0, 1), kRefuse});
  const auto allow_only_if = [&](unsigned call, std::uint16_t test, unsigned first_argument) {
    program.insert(program.end(), {skip(BPF_JEQ, call, 0, 4), load(offsetof(seccomp_data, args)),
                                   skip(test, first_argument, 0, 1), kAllow, kRefuse});
  };
  allow_only_if(SYS_clone, BPF_JSET, CLONE_THREAD);
  allow_only_if(SYS_socket, BPF_JEQ, AF_UNIX);
  program.push_back(kAllow);
  return program;
}

}  // namespace

void confine_this_process() {
  const rlimit file_bytes{kMostFileBytes, kMostFileBytes};
  const rlimit descriptors{kMostDescriptors, kMostDescriptors};
  // These fail only where the limit is lower already.
  setrlimit(RLIMIT_FSIZE, &file_bytes);
  setrlimit(RLIMIT_NOFILE, &descriptors);
  std::vector<sock_filter> instructions = filter();
  const sock_fprog program{static_cast<std::uint16_t>(instructions.size()), instructions.data()};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
      prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) != 0) {
    throw KitError("this kernel cannot filter system calls: {}", std::strerror(errno));
  }
}

}  // namespace histeq
