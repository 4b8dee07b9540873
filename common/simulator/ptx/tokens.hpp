/// @file
/// Splits PTX into words and punctuation.
#pragma once

#include <cstdint>
#include <string_view>

namespace histeq::simulator::ptx {

class Tokens {
 public:
  explicit Tokens(std::string_view text) : text_(text) { advance(); }

  [[nodiscard]] bool at_end() const { return next_.empty(); }
  [[nodiscard]] std::string_view peek() const { return next_; }
  std::string_view take();
  std::string_view take_word();
  std::uint64_t take_integer();
  bool accept(std::string_view token);
  void expect(std::string_view token);
  [[noreturn]] void fail(std::string_view wanted) const;

 private:
  void advance();

  std::string_view text_;
  std::size_t at_ = 0;
  std::string_view next_;
};

}  // namespace histeq::simulator::ptx
