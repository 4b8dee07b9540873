#include "common/simulator/host/pages.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <utility>

#include "common/simulator/runtime/call_site.hpp"

namespace histeq::simulator {
namespace {

// These bound what watching costs a correct program. Past them, a missing wait may go unseen.
constexpr std::size_t kMostOpenedPages = 512;
constexpr std::size_t kMostTouches = 4096;
constexpr std::uint64_t kMostProtectedPages = std::uint64_t{1} << 23;
constexpr std::uint64_t kPagesPerCall = 256;  // What the call itself costs, in pages.

thread_local bool holds_pages_lock = false;
struct sigaction earlier_action;

std::uint64_t page_bytes() { return getpagesize(); }

bool allow(const AddressRange& pages, int protection) {
  return mprotect(reinterpret_cast<void*>(pages.begin), pages.end - pages.begin, protection) == 0;
}

void on_page_fault(int signal, siginfo_t* info, void* /*context*/) {
  const int error = errno;
  // The access is made again on return, and then the earlier handler gets it.
  if (info->si_code != SEGV_ACCERR || holds_pages_lock ||
      !host_pages().handle_fault(reinterpret_cast<std::uint64_t>(info->si_addr)))
    sigaction(signal, &earlier_action, nullptr);
  if (info->si_code <= SI_USER) raise(signal);
  errno = error;
}

// The program may have put a handler of its own in place since the last time.
void catch_page_faults() {
  struct sigaction action{};
  struct sigaction earlier{};
  action.sa_sigaction = on_page_fault;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGSEGV, &action, &earlier);
  if (earlier.sa_sigaction != on_page_fault) earlier_action = earlier;
}

}  // namespace

AddressRange AddressRange::pages_around() const {
  const std::uint64_t mask = page_bytes() - 1;
  return {begin & ~mask, (end + mask) & ~mask};
}

AddressRange AddressRange::pages_within() const {
  const std::uint64_t mask = page_bytes() - 1;
  return {(begin + mask) & ~mask, end & ~mask};
}

// Never destroyed: files are written until the very end.
HostPages& host_pages() {
  static auto* const instance = new HostPages;
  return *instance;
}

// A signal handler may come in while its own thread holds the lock, and has to be able to tell.
class HostPages::Lock {
 public:
  explicit Lock(HostPages& pages) : mutex_(pages.mutex_) {
    holds_pages_lock = true;
    mutex_.lock();
  }
  ~Lock() {
    mutex_.unlock();
    holds_pages_lock = false;
  }
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;

 private:
  std::mutex& mutex_;
};

bool HostPages::is_watched(const AddressRange& range) const {
  return std::ranges::any_of(watched_,
                             [&](const auto& entry) { return entry.first.overlaps(range); });
}

void HostPages::protect(const AddressRange& pages) {
  if (pauses_ > 0 || pages_protected_ > kMostProtectedPages ||
      std::ranges::any_of(lent_, [&](const AddressRange& lent) { return lent.overlaps(pages); }))
    return;
  pages_protected_ += kPagesPerCall + (pages.end - pages.begin) / page_bytes();
  readable_.erase(readable_.lower_bound({pages.begin, {}}), readable_.lower_bound({pages.end, {}}));
  catch_page_faults();
  allow(pages, PROT_NONE);
}

void HostPages::protect_all() {
  for (const auto& [pages, tickets] : watched_) protect(pages);
}

void HostPages::open_all() {
  if (watched_.empty()) return;
  for (const auto& [pages, tickets] : watched_) allow(pages, PROT_READ | PROT_WRITE);
  readable_.clear();
  ++openings_;
}

void HostPages::watch(std::size_t ticket, const std::vector<AddressRange>& pages) {
  const Lock lock(*this);
  newest_ticket_ = ticket;
  for (const AddressRange& range : pages) {
    by_ticket_.emplace(ticket, range);
    ++watched_[range];
    protect(range);
  }
}

void HostPages::unwatch(std::size_t ticket) {
  const Lock lock(*this);
  while (const auto entry = by_ticket_.extract(ticket)) {
    if (--watched_[entry.mapped()] == 0) watched_.erase(entry.mapped());
  }
}

void HostPages::pause() {
  const Lock lock(*this);
  if (pauses_++ == 0) open_all();
}

void HostPages::resume() {
  const Lock lock(*this);
  --pauses_;
  const std::size_t oldest = by_ticket_.empty() ? SIZE_MAX : by_ticket_.begin()->first;
  std::erase_if(touches_, [&](const HostTouch& touch) { return touch.newest_ticket < oldest; });
  round_.clear();
  protect_all();
}

std::vector<HostTouch> HostPages::touches_since(std::size_t ticket) {
  const Lock lock(*this);
  return {std::ranges::lower_bound(touches_, ticket, {}, &HostTouch::newest_ticket),
          touches_.end()};
}

void HostPages::forget_touches() {
  const Lock lock(*this);
  touches_.clear();
}

std::vector<HostTouch> HostPages::take_round() {
  const Lock lock(*this);
  if (!round_.empty()) protect_all();
  return std::exchange(round_, {});
}

void HostPages::note(HostTouch touch) {
  touch.newest_ticket = newest_ticket_;
  if (round_.size() < kMostTouches) round_.push_back(touch);
  // A write faults twice, and was taken for a read the first time.
  if (touch.writes && !touches_.empty() && touches_.back().address == touch.address &&
      touches_.back().place == touch.place)
    touches_.pop_back();
  if (touches_.size() < kMostTouches) touches_.push_back(std::move(touch));
}

// Not every system says whether a fault was a write. So the first makes the page readable, and a
// second by the same thread can only be a write.
bool HostPages::handle_fault(std::uint64_t address) {
  Place place = call_site();
  const Lock lock(*this);
  const AddressRange page = AddressRange{address, address + 1}.pages_around();
  if (pauses_ > 0 || !is_watched(page)) {
    // Another thread may have opened the page since the fault.
    thread_local std::uint64_t openings_seen = 0;
    return std::exchange(openings_seen, openings_) != openings_;
  }
  const bool writes = !readable_.emplace(page.begin, std::this_thread::get_id()).second;
  note({address, writes, std::move(place)});
  const bool is_lent =
      std::ranges::any_of(lent_, [&](const AddressRange& lent) { return lent.overlaps(page); });
  if (readable_.size() > kMostOpenedPages ||
      !allow(page, writes || is_lent ? PROT_READ | PROT_WRITE : PROT_READ))
    open_all();
  return true;
}

HostPages::Loan::Loan(const void* buffer, std::size_t bytes)
    : address_(reinterpret_cast<std::uint64_t>(buffer)) {
  if (holds_pages_lock || bytes == 0) return;
  HostPages& pages = host_pages();
  const Lock lock(pages);
  const AddressRange range = AddressRange{address_, address_ + bytes}.pages_around();
  entry_ = pages.lent_.insert(pages.lent_.end(), range);
  is_listed_ = true;
  is_watched_ = pages.pauses_ == 0 && pages.is_watched(range);
  if (is_watched_) pages.open_all();
}

HostPages::Loan::~Loan() {
  if (!is_listed_) return;
  const int error = errno;
  HostPages& pages = host_pages();
  const Lock lock(pages);
  pages.lent_.erase(entry_);
  if (is_watched_) pages.protect_all();
  errno = error;
}

void HostPages::Loan::note_use(bool writes) const {
  if (!is_watched_) return;
  Place place = call_site();
  const Lock lock(host_pages());
  host_pages().note({address_, writes, std::move(place)});
}

}  // namespace histeq::simulator
