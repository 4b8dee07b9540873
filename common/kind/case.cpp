#include "common/kind/case.hpp"

#include <algorithm>
#include <sstream>

#include "common/base/errors.hpp"
#include "common/base/text.hpp"

namespace histeq {
namespace {

constexpr unsigned kMostFrames = 100'000;

template <class Number>
bool read_number(const std::string& text, Number& number, Number least, Number most) {
  const std::optional<Number> read = parse_number<Number>(text);
  number = read.value_or(number);
  return read && number >= least && number <= most;
}

bool read_part(const std::string& part, const std::vector<std::string>& known, Case& parsed) {
  const std::size_t split = part.find_first_of("-0123456789");
  if (split == std::string::npos) return false;
  const auto [name, value] = Parameter{part.substr(0, split), part.substr(split)};
  if (name == "in") return read_number(value, parsed.input_offset, 0U, 255U);
  if (name == "out") return read_number(value, parsed.output_offset, 0U, 255U);
  if (name == "times") return read_number(value, parsed.repeat, 1U, kMostFrames);
  parsed.parameters.push_back({name, value});
  return std::ranges::count(known, name) > 0;
}

}  // namespace

SharedBytes Case::pixels() const { return image ? image : share(make_scene(scene, size, seed)); }

std::string Case::text(std::string_view parameter, std::string otherwise) const {
  const auto found = std::ranges::find(parameters, parameter, &Parameter::name);
  return found == parameters.end() ? std::move(otherwise) : std::string(found->value);
}

double Case::number(std::string_view parameter, double otherwise, double least, double most) const {
  const std::string value = text(parameter, "");
  if (!value.empty() && !read_number(value, otherwise, least, most))
    throw InputError("in '{}', {} must be from {} to {}", name(), parameter, least, most);
  return otherwise;
}

Case Case::other_content() const {
  Case other = *this;
  other.scene = scene == "noise" ? "two_level" : "noise";
  other.seed = seed + 1;
  other.image = {};
  return other;
}

std::string Case::parameter_suffix() const {
  std::string suffix;
  for (const Parameter& parameter : parameters) suffix += "/" + parameter.name + parameter.value;
  return suffix;
}

std::string Case::name() const {
  std::string words = to_string(size) + "/" + scene;
  if (input_offset != 0) words += fmt::format("/in{}", input_offset);
  if (output_offset != 0) words += fmt::format("/out{}", output_offset);
  if (repeat != 1) words += fmt::format("/times{}", repeat);
  return words + parameter_suffix();
}

Case Case::parse(const std::string& name, const std::vector<std::string>& known) {
  std::istringstream parts(name);
  std::string part;
  std::getline(parts, part, '/');
  Case parsed{parse_size(part)};
  std::getline(parts, parsed.scene, '/');
  make_scene(parsed.scene, {1, 1}, parsed.seed);
  while (std::getline(parts, part, '/')) {
    if (!read_part(part, known, parsed))
      throw InputError("'{}' is not a case: write it as in 300x1/noise/in3/out7", name);
  }
  if (parsed.total_pixels() > kMostPixels)
    throw InputError("'{}' has more than 2^31 - 1 pixels in all", name);
  return parsed;
}

}  // namespace histeq
