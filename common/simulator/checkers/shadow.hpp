/// @file
/// Who has touched each word of memory.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <vector>

#include "common/simulator/checkers/backlog.hpp"

namespace histeq::simulator {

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
    backlog.clear();
    unused_ = Record::kNone;
    if (first_ > kLastFirst) *this = {};
  }

  Backlog backlog;

 private:
  std::unique_ptr<Record::Link, void (*)(void*)> words_{nullptr, std::free};
  std::vector<Record> records_;
  Record::Link first_ = 1;
  Record::Link unused_ = Record::kNone;
};

}  // namespace histeq::simulator
