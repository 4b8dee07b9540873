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

bool is_latin_with_accent(wchar_t c) {
  return (c >= 0xc0 && c < 0x250) || (c >= 0x1e00 && c < 0x1f00);
}

// Small letters and digits, with a space for all else. Accents go, since macOS stores them apart
// from their letters and other systems do not.
std::wstring words_of(std::string_view name) {
  static const locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t before = uselocale(unicode);
  std::wstring words;
  for (const wchar_t c : converted<std::wstring>(name, "UTF-8", "WCHAR_T").value_or(L"")) {
    if (c >= 0x300 && c < 0x370) continue;
    const std::string_view bytes(reinterpret_cast<const char*>(&c), sizeof(c));
    const std::string plain =
        is_latin_with_accent(c)
            ? converted<std::string>(bytes, "WCHAR_T", "ASCII//TRANSLIT").value_or("?")
            : "?";
    for (const wchar_t letter :
         plain == "?" ? std::wstring(1, c) : std::wstring(plain.begin(), plain.end()))
      words += std::iswalnum(letter) != 0 ? static_cast<wchar_t>(std::towlower(letter)) : L' ';
  }
  uselocale(before);
  return words;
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

bool canvas_names_agree(std::string_view in_file, std::string_view in_gradebook) {
  std::string ascii(in_gradebook);
  std::erase_if(ascii, [](unsigned char c) { return c >= 0x80; });
  const auto sorted_letters = [](std::string_view name) {
    std::wstring letters = letters_of(name);
    std::ranges::sort(letters);
    return letters;
  };
  const std::wstring letters = sorted_letters(in_file);
  return letters == sorted_letters(in_gradebook) || letters == sorted_letters(ascii);
}

}  // namespace histeq::grade
