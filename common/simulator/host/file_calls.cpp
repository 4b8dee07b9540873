// Stands in front of the C library's calls that hand a buffer to the operating system, so that they
// work on watched memory too.
#include <dlfcn.h>
#include <sys/uio.h>

#include <cstdio>
#include <type_traits>

#include "common/simulator/host/pages.hpp"

namespace histeq::simulator {
namespace {

// A buffer that is not const is one that the call fills.
template <class Buffer, class Call>
auto with_buffer(Buffer* buffer, std::size_t bytes, Call call) {
  const HostPages::Loan loan(buffer, bytes);
  const auto result = call();
  if (result > 0) loan.note_use(!std::is_const_v<Buffer>);
  return result;
}

// C++ streams send large writes this way.
template <class Call>
ssize_t with_buffers(const iovec* parts, int count, Call call) {
  std::list<HostPages::Loan> loans;
  for (int i = 0; i < count; ++i) loans.emplace_back(parts[i].iov_base, parts[i].iov_len);
  return call();
}

}  // namespace
}  // namespace histeq::simulator

using histeq::simulator::with_buffer;
using histeq::simulator::with_buffers;
using std::size_t;

// Each has its own name in C++, since the library's headers may define the usual one inline.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define HISTEQ_IN_FRONT_OF(Result, name, parameters, arguments, lend, ...)                    \
  Result histeq_##name parameters asm(#name);                                                 \
  Result histeq_##name parameters {                                                           \
    static const auto next = reinterpret_cast<Result(*) parameters>(dlsym(RTLD_NEXT, #name)); \
    return lend(__VA_ARGS__, [&] { return next arguments; });                                 \
  }
#define HISTEQ_LIST(...) __VA_ARGS__
#define HISTEQ_FILE_CALL(name, Buffer, more_parameters, more_arguments)                    \
  HISTEQ_IN_FRONT_OF(ssize_t, name,                                                        \
                     (int file, Buffer* buffer, size_t bytes HISTEQ_LIST more_parameters), \
                     (file, buffer, bytes HISTEQ_LIST more_arguments), with_buffer, buffer, bytes)
#define HISTEQ_STREAM_CALL(name, Buffer)                                                     \
  HISTEQ_IN_FRONT_OF(size_t, name, (Buffer * buffer, size_t size, size_t count, FILE* file), \
                     (buffer, size, count, file), with_buffer, buffer, size* count)
#define HISTEQ_VECTOR_CALL(name)                                               \
  HISTEQ_IN_FRONT_OF(ssize_t, name, (int file, const iovec* parts, int count), \
                     (file, parts, count), with_buffers, parts, count)

// clang-format off
HISTEQ_FILE_CALL(read, void, (), ())
HISTEQ_FILE_CALL(write, const void, (), ())
HISTEQ_FILE_CALL(pread, void, (, off_t at), (, at))
HISTEQ_FILE_CALL(pread64, void, (, off_t at), (, at))
HISTEQ_FILE_CALL(pwrite, const void, (, off_t at), (, at))
HISTEQ_FILE_CALL(pwrite64, const void, (, off_t at), (, at))
HISTEQ_FILE_CALL(recv, void, (, int flags), (, flags))
HISTEQ_FILE_CALL(send, const void, (, int flags), (, flags))
HISTEQ_FILE_CALL(recvfrom, void, (, int flags, void* from, void* length), (, flags, from, length))
HISTEQ_FILE_CALL(sendto, const void, (, int flags, const void* to, unsigned length), (, flags, to, length))
HISTEQ_IN_FRONT_OF(ssize_t, getrandom, (void* buffer, size_t bytes, unsigned flags),
                   (buffer, bytes, flags), with_buffer, buffer, bytes)
HISTEQ_STREAM_CALL(fread, void)
HISTEQ_STREAM_CALL(fread_unlocked, void)
HISTEQ_STREAM_CALL(fwrite, const void)
HISTEQ_STREAM_CALL(fwrite_unlocked, const void)
HISTEQ_VECTOR_CALL(readv)
HISTEQ_VECTOR_CALL(writev)
// With _FORTIFY_SOURCE, reads go by these names.
HISTEQ_FILE_CALL(__read_chk, void, (, size_t room), (, room))
HISTEQ_FILE_CALL(__pread_chk, void, (, off_t at, size_t room), (, at, room))
HISTEQ_FILE_CALL(__pread64_chk, void, (, off_t at, size_t room), (, at, room))
HISTEQ_FILE_CALL(__recv_chk, void, (, size_t room, int flags), (, room, flags))
HISTEQ_IN_FRONT_OF(size_t, __fread_chk, (void* buffer, size_t room, size_t size, size_t count, FILE* file),
                   (buffer, room, size, count, file), with_buffer, buffer, size * count)
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)
