#include "common/simulator/ptx/tokens.hpp"

#include <algorithm>
#include <charconv>

#include "common/simulator/stop.hpp"

namespace histeq::simulator::ptx {
namespace {

bool is_word_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '.' || c == '%' ||
         c == '$';
}

}  // namespace

void Tokens::advance() {
  const auto past = [&](std::string_view end, std::size_t from) {
    const std::size_t found = text_.find(end, from);
    return found == std::string_view::npos ? text_.size() : found + end.size();
  };
  while (at_ < text_.size()) {
    if (static_cast<unsigned char>(text_[at_]) <= ' ') {
      ++at_;
    } else if (text_.compare(at_, 2, "//") == 0) {
      at_ = past("\n", at_);
    } else if (text_.compare(at_, 2, "/*") == 0) {
      at_ = past("*/", at_ + 2);
    } else {
      break;
    }
  }
  const std::size_t start = at_;
  if (at_ < text_.size() && text_[at_] == '"') {
    at_ = past("\"", at_ + 1);
  } else {
    while (at_ < text_.size() &&
           (is_word_character(text_[at_]) || text_.compare(at_, 2, "::") == 0)) {
      at_ += text_[at_] == ':' ? 2 : 1;
    }
    if (at_ == start && at_ < text_.size()) ++at_;
  }
  next_ = text_.substr(start, at_ - start);
}

std::string_view Tokens::take() {
  if (at_end()) fail("more");
  const std::string_view token = next_;
  advance();
  return token;
}

std::string_view Tokens::take_word() {
  if (at_end() || !is_word_character(next_[0])) fail("a name");
  return take();
}

std::uint64_t Tokens::take_integer() {
  std::string_view digits = next_;
  if (digits.ends_with('U')) digits.remove_suffix(1);
  int base = digits.starts_with('0') ? 8 : 10;
  if (digits.size() > 2 && digits[0] == '0' &&
      std::isalpha(static_cast<unsigned char>(digits[1])) != 0) {
    base = digits[1] == 'b' ? 2 : 16;
    digits.remove_prefix(2);
  }
  std::uint64_t value = 0;
  const auto [end, error] =
      std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
  if (error != std::errc{} || end != digits.data() + digits.size()) fail("a number");
  advance();
  return value;
}

bool Tokens::accept(std::string_view token) {
  if (next_ != token) return false;
  advance();
  return true;
}

void Tokens::expect(std::string_view token) {
  if (!accept(token)) fail(token);
}

void Tokens::fail(std::string_view wanted) const {
  throw Unsupported("a reading of line {} of the PTX, which has '{:.40}' in place of {}",
                    1 + std::ranges::count(text_.substr(0, at_), '\n'), next_, wanted);
}

}  // namespace histeq::simulator::ptx
