#include "common/stage/verify.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/base/terminal.hpp"

namespace histeq {
namespace {

using View = std::span<const std::uint8_t>;
using Rows = std::vector<std::vector<std::string>>;
constexpr std::size_t kShown = 6;

bool all_are(View bytes, std::uint8_t value) {
  return std::ranges::all_of(bytes, [&](std::uint8_t byte) { return byte == value; });
}

bool same(View a, View b) { return std::memcmp(a.data(), b.data(), a.size()) == 0; }

template <class Value>
Value load_as(View bytes) {
  Value value{};
  std::memcpy(&value, bytes.data(), bytes.size());
  return value;
}

// Wide enough for any 64-bit integer.
long double number_in(const Buffer& buffer, View bytes) {
  if (buffer.element == Element::floating_point)
    return bytes.size() == sizeof(float) ? load_as<float>(bytes) : load_as<double>(bytes);
  if (buffer.element == Element::unsigned_integer) return load_as<std::uint64_t>(bytes);
  const std::size_t spare_bits = 8 * (sizeof(std::int64_t) - bytes.size());
  return load_as<std::int64_t>(bytes) << spare_bits >> spare_bits;
}

// Within a tolerance, any NaN meets an expected one, and only that infinity meets an infinity.
bool agree(const Buffer& buffer, View expected, View actual) {
  if (same(expected, actual)) return true;
  const auto [absolute, relative] = buffer.tolerance;
  if (absolute == 0 && relative == 0) return false;
  for (std::size_t at = 0; at < expected.size(); at += buffer.element_bytes) {
    const long double want = number_in(buffer, expected.subspan(at, buffer.element_bytes));
    const long double got = number_in(buffer, actual.subspan(at, buffer.element_bytes));
    const bool is_near =
        std::isfinite(want) && std::abs(got - want) <= absolute + relative * std::abs(want);
    if (!is_near && got != want && !(std::isnan(got) && std::isnan(want))) return false;
  }
  return true;
}

std::string value_of(const Buffer& buffer, View bytes) {
  std::string text;
  for (std::size_t i = 0; i < buffer.channels.size(); ++i)
    text += fmt::format("{}{} {:3}", i == 0 ? "" : ", ", buffer.channels[i], bytes[i]);
  if (!text.empty()) return text;
  if (buffer.element != Element::floating_point)
    return fmt::format("{:.0f}", number_in(buffer, bytes));
  return bytes.size() == sizeof(float) ? fmt::format("{}", load_as<float>(bytes))
                                       : fmt::format("{}", load_as<double>(bytes));
}

class Differences {
 public:
  Differences(const Buffer& buffer, View actual, std::uint8_t poison)
      : buffer_(buffer), actual_(actual), poison_(poison) {}

  template <class Label>
  void compare(std::size_t at, std::size_t bytes, const Label& label) {
    const View want = View(*buffer_.data).subspan(at, bytes);
    const View got = actual_.subspan(at, bytes);
    ++compared_;
    if (agree(buffer_, want, got)) return;
    all_poison_ = all_poison_ && all_are(got, poison_);
    if (++wrong_ > kShown) return;
    shown_.push_back({buffer_.name + label(), want, got});
  }

  [[nodiscard]] std::string describe() const {
    Rows rows{{"", "expected", "actual"}};
    for (const auto& [label, want, got] : shown_) {
      // A wrong byte may equal the poison by chance.
      const bool is_unwritten = all_are(got, poison_) && (all_poison_ || got.size() > 1);
      rows.push_back(
          {label, value_of(buffer_, want), is_unwritten ? "not written" : value_of(buffer_, got)});
    }
    return fmt::format("{} of {} {} in `{}` {} {}:\n{}", with_commas(wrong_),
                       with_commas(compared_), buffer_.channels.empty() ? "values" : "pixels",
                       buffer_.name, wrong_ == 1 ? "is" : "are",
                       buffer_.role == Role::input ? "changed, though it is an input" : "wrong",
                       indented(format_table(rows), 2));
  }

 private:
  const Buffer& buffer_;
  View actual_;
  std::uint8_t poison_;
  std::size_t compared_ = 0;
  std::size_t wrong_ = 0;
  bool all_poison_ = true;
  std::vector<std::tuple<std::string, View, View>> shown_;
};

std::string describe_values(const Buffer& buffer, View actual, std::uint8_t poison) {
  Differences differences(buffer, actual, poison);
  std::size_t at = 0;
  for (const auto& field : buffer.fields) {
    differences.compare(at, field.second, [&] { return "->" + field.first; });
    at += field.second;
  }
  const std::size_t step = buffer.channels.empty() ? buffer.element_bytes : buffer.channels.size();
  for (; at < actual.size(); at += step) {
    if (buffer.pitch == 0) {
      differences.compare(at, step, [&] { return fmt::format("[{}]", at / step); });
    } else if (at % buffer.pitch < buffer.row_bytes) {
      differences.compare(at, step, [&] {
        return fmt::format(" at x = {}, y = {}", at % buffer.pitch / step, at / buffer.pitch);
      });
    }
  }
  const auto [absolute, relative] = buffer.tolerance;
  return differences.describe() +
         (absolute == 0 && relative == 0
              ? ""
              : fmt::format("A value may be off by {} plus {} times the expected one.\n", absolute,
                            relative));
}

}  // namespace

bool has_right_values(const Buffer& buffer, View actual) {
  return actual.size() == buffer.data->size() && agree(buffer, *buffer.data, actual);
}

std::optional<Mismatch> verify(const Buffer& buffer, View region, std::size_t before,
                               std::uint8_t poison) {
  const View expected = *buffer.data;
  const View actual = region.subspan(before, expected.size());
  const auto outside = [&](std::string_view where) {
    return Mismatch{Mismatch::Type::wrote_outside,
                    fmt::format("It wrote {} `{}`.\n", where, buffer.name)};
  };
  if (!all_are(region.first(before), poison)) return outside("before the start of");
  if (!all_are(region.subspan(before + expected.size()), poison)) return outside("past the end of");

  const std::size_t pitch = buffer.pitch != 0 ? buffer.pitch : expected.size();
  const std::size_t row_bytes = buffer.pitch != 0 ? buffer.row_bytes : expected.size();
  for (std::size_t row = 0; row < expected.size(); row += pitch) {
    if (!agree(buffer, expected.subspan(row, row_bytes), actual.subspan(row, row_bytes))) {
      return Mismatch{
          buffer.role == Role::input ? Mismatch::Type::changed_input : Mismatch::Type::wrong_values,
          describe_values(buffer, actual, poison)};
    }
    const bool has_padding = row + row_bytes < expected.size();
    if (has_padding && !all_are(actual.subspan(row + row_bytes, pitch - row_bytes), poison)) {
      return outside("into the padding between the rows of");
    }
  }
  return std::nullopt;
}

}  // namespace histeq
