#include "runner/grade/names.hpp"

#include <iconv.h>

#include <algorithm>
#include <clocale>
#include <cwctype>
#include <iterator>
#include <set>
#include <sstream>

#include "common/base/errors.hpp"

namespace histeq::grade {
namespace {

template <class Text>
std::optional<Text> converted(std::string_view bytes, const char* from, const char* to) {
  const auto converter = iconv_open(to, from);
  if (converter == reinterpret_cast<iconv_t>(-1))
    throw InputError("'{}' is not an encoding: `iconv -l` lists them", from);
  constexpr std::size_t kUnit = sizeof(typename Text::value_type);
  Text text(4 * bytes.size() / kUnit, 0);
  char* in = const_cast<char*>(bytes.data());
  char* out = reinterpret_cast<char*>(text.data());
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size() * kUnit;
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  text.resize(text.size() - out_left / kUnit);
  return in_left == 0 ? std::optional(std::move(text)) : std::nullopt;
}

// Small letters and digits, with a space for all else.
std::wstring words_of(std::string_view name) {
  static const locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  std::wstring text = converted<std::wstring>(name, "UTF-8", "WCHAR_T").value_or(L"");
  for (wchar_t& c : text) c = iswalnum_l(c, unicode) != 0 ? towlower_l(c, unicode) : L' ';
  return text;
}

}  // namespace

std::optional<std::string> decoded(std::string_view bytes, const std::string& encoding) {
  return converted<std::string>(bytes, encoding.c_str(), "UTF-8");
}

std::wstring name_key(std::string_view name) {
  std::wistringstream text(words_of(name));
  std::wstring key;
  for (const std::wstring& word :
       std::multiset<std::wstring>(std::istream_iterator<std::wstring, wchar_t>(text), {}))
    key += word + L' ';
  return key;
}

std::wstring letters_of(std::string_view name) {
  std::wstring letters = words_of(name);
  std::erase(letters, L' ');
  return letters;
}

bool names_agree(std::string_view in_file, std::string_view in_gradebook) {
  std::wstring short_name = letters_of(in_file);
  std::wstring full_name = letters_of(in_gradebook);
  std::ranges::sort(short_name);
  std::ranges::sort(full_name);
  if (short_name == full_name) return true;
  std::erase_if(full_name, [](wchar_t c) { return c >= 0x80; });
  return short_name == full_name;
}

}  // namespace histeq::grade
