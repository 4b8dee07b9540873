// The file holds a time, then the observations as JSON up to a zero byte, and then the journal.
#include "common/worker/logbook.hpp"

#include <unistd.h>

#include <cstring>
#include <limits>

#include "common/worker/protocol.hpp"

namespace histeq {
namespace {

constexpr std::size_t kObservationsAt = sizeof(double);
constexpr std::size_t kJournalAt = std::size_t{1} << 20;
constexpr std::size_t kMostJournalBytes = std::size_t{256} << 20;
constexpr double kMoment = 1;

// The same in every process.
double seconds_now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace

void Logbook::write_at(std::size_t offset, std::string_view bytes) const {
  // A short write shows as nonsense to the reader.
  [[maybe_unused]] const ssize_t written =
      pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
}

std::string Logbook::read_at(std::size_t offset, std::size_t most) const {
  std::string bytes(most, '\0');
  bytes.resize(
      std::max<ssize_t>(0, pread(descriptor_, bytes.data(), most, static_cast<off_t>(offset))));
  return bytes;
}

void Logbook::clear() const { write_at(0, std::string(kObservationsAt + 1, '\0')); }

void Logbook::write(const Observations& seen) const {
  const std::string text = encode(seen) + '\0';
  if (kObservationsAt + text.size() <= kJournalAt) write_at(kObservationsAt, text);
}

Observations Logbook::read() const {
  const std::string text = read_at(kObservationsAt, kJournalAt - kObservationsAt);
  return decode<Observations>(text.substr(0, text.find('\0'))).value_or(Observations{});
}

void Logbook::note_kernel(bool is_running) const {
  const double until = is_running ? std::numeric_limits<double>::max() : seconds_now();
  write_at(0, {reinterpret_cast<const char*>(&until), sizeof(until)});
}

bool Logbook::was_running_kernels() const {
  double until = 0;
  const std::string bytes = read_at(0, sizeof(until));
  std::memcpy(&until, bytes.data(), bytes.size());
  return until > seconds_now() - kMoment;
}

void Logbook::write_journal(std::string_view journal) const { write_at(kJournalAt, journal); }

std::string Logbook::read_journal(std::size_t bytes) const {
  return read_at(kJournalAt, bytes <= kMostJournalBytes ? bytes : 0);
}

}  // namespace histeq
