/// @file
/// Who has touched each word of memory.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <vector>

namespace histeq::simulator {

// Counts a launch's memory instructions. 0 is before the launch.
using Tick = std::uint32_t;
inline constexpr unsigned kThreadBits = 10;

// Accesses to one word by lanes of one warp, from one line, with no barrier or fence between them.
struct Record {
  using Link = std::uint32_t;
  static constexpr Link kNone = 0;

  Tick tick = 0;          // Of the latest.
  std::uint32_t who = 0;  // The block's number, then that of the warp's first thread.
  std::uint32_t lanes = 0;
  std::uint16_t place = 0;
  std::uint8_t traits = 0;
  std::uint8_t bytes = 0;  // A bit for each byte of the word.
  Link older = kNone;      // The next record with the same traits.
  Link next_list = kNone;  // In the first of those: the word's list with other traits.

  [[nodiscard]] std::uint32_t block() const { return who >> kThreadBits; }
  [[nodiscard]] std::uint32_t first_thread() const { return who % (1U << kThreadBits); }
};

// Each word has a list of records for each kind of access, so that an atomic need not walk past
// other atomics, nor a read past other reads.
class Shadow {
 public:
  static constexpr unsigned kWordBytes = 4;

  // The link to a word's first list. The links are committed only when touched.
  Record::Link& lists_of(std::size_t word, std::size_t region_bytes) {
    if (!words_) {
      words_.reset(static_cast<Record::Link*>(
          std::calloc(region_bytes / kWordBytes + 2, sizeof(Record::Link))));
      if (!words_) throw std::bad_alloc();
    }
    Record::Link& link = words_.get()[word];
    if (link < first_) link = Record::kNone;
    return link;
  }

  Record& operator[](Record::Link link) { return records_[link - first_]; }

  // References to other records do not survive this.
  Record::Link add(const Record& record) {
    if (unused_ == Record::kNone) {
      records_.push_back(record);
      return static_cast<Record::Link>(first_ + records_.size() - 1);
    }
    const Record::Link link = unused_;
    unused_ = (*this)[link].older;
    (*this)[link] = record;
    return link;
  }

  void remove(Record::Link link) {
    (*this)[link].older = unused_;
    unused_ = link;
  }

  // In constant time: links to the old records are below `first_` from now on.
  void forget() {
    constexpr Record::Link kLastFirst = Record::Link{1} << 31;
    first_ += static_cast<Record::Link>(records_.size());
    records_.clear();
    unused_ = Record::kNone;
    if (first_ > kLastFirst) *this = {};
  }

 private:
  std::unique_ptr<Record::Link, void (*)(void*)> words_{nullptr, std::free};
  std::vector<Record> records_;
  Record::Link first_ = 1;
  Record::Link unused_ = Record::kNone;
};

}  // namespace histeq::simulator
