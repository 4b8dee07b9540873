// The formats that stb_image reads, and files with more than one frame.
#include "tests/support.hpp"
#include "tests/tool/made_files.hpp"

namespace histeq {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;

std::string bmp_with(const std::string& header_and_palette, const std::string& pixels) {
  return "BM" + low_first(0, 8) + low_first(14 + header_and_palette.size(), 4) +
         header_and_palette + pixels;
}

// Of one row.
std::string windows_header(unsigned length, unsigned width, unsigned bits,
                           const std::string& masks = "") {
  std::string header = low_first(length, 4) + low_first(width, 4) + low_first(1, 4) +
                       low_first(1, 2) + low_first(bits, 2) + low_first(masks.empty() ? 0 : 3, 4) +
                       std::string(20, '\0') + masks;
  header.resize(std::max<std::size_t>(header.size(), length));
  return header;
}

std::string tga_with(char kind, char bits, char descriptor, const std::string& pixels) {
  return "\0\0"s + kind + std::string(9, '\0') + "\1\0\2\0"s + bits + descriptor + pixels;
}

// One column of two pixels. `data` starts with the kind of compression.
std::string psd_with(char channels, char bits, const std::string& data,
                     const std::string& resources = "", const std::string& layers = "") {
  return "8BPS\0\1\0\0\0\0\0\0\0"s + channels + high_first(2, 4) + high_first(1, 4) + '\0' + bits +
         "\0\3\0\0\0\0"s + high_first(resources.size(), 4) + resources +
         high_first(layers.size(), 4) + layers + data;
}

std::string psd_resource(unsigned number, const std::string& body) {
  return "8BIM" + high_first(number, 2) + "\0\0"s + high_first(body.size(), 4) + body +
         std::string(body.size() % 2, '\0');
}

// Two pixels, of the colours 0 and 1.
std::string gif_with(const std::string& palette, int frames = 1,
                     const std::string& extension = "") {
  std::string gif = "GIF89a\2\0\1\0\x80\0\0"s + palette + extension;
  while (frames-- > 0) gif += ",\0\0\0\0\2\0\1\0\0\2\2\x44\x0a\0"s;
  return gif + ";";
}

TEST(Formats, ABmpWithTheOs2HeaderHasItsWholePalette) {
  for (const unsigned bits : {1, 4, 8}) {
    std::string header = low_first(12, 4) + "\2\0\1\0\1\0"s + low_first(bits, 2);
    const unsigned last = (1U << bits) - 1;
    for (unsigned index = 0; index <= last; ++index) header += {static_cast<char>(index), 7, 9};
    const std::string row = high_first(last << (32 - bits), 4);
    EXPECT_THAT(decode(bmp_with(header, row)).bytes, ElementsAre(9, 7, last, 9, 7, 0)) << bits;
  }
}

TEST(Formats, ABmpIsReadWhateverItsHeaderAndTheGapBehindIt) {
  const std::string masks = low_first(0xf800, 4) + low_first(0x7e0, 4) + low_first(0x1f, 4);
  for (const unsigned length : {40, 52, 56, 108, 124}) {
    for (const std::string& gap : {""s, "gap"s}) {
      SCOPED_TRACE(std::to_string(length) + gap);
      EXPECT_THAT(decode(bmp_with(windows_header(length, 1, 24) + gap, "\3\2\1\0"s)).bytes,
                  ElementsAre(1, 2, 3));
      EXPECT_THAT(
          decode(bmp_with(windows_header(length, 2, 16, masks) + gap, "\0\xf8\xe0\x07"s)).bytes,
          ElementsAre(255, 0, 0, 0, 255, 0));
    }
  }
}

TEST(Formats, AGifHasAlphaAndColourOnlyWhereItUsesThem) {
  EXPECT_THAT(decode(gif_with("\1\2\3\4\5\6")).bytes, ElementsAre(1, 2, 3, 4, 5, 6));
  EXPECT_THAT(decode(gif_with("\1\1\1\4\4\4")).bytes, ElementsAre(1, 4));
  std::string spacer = gif_with("\1\1\1\4\4\4", 1, "!\xf9\4\1\0\0\0\0"s);
  EXPECT_THAT(decode(spacer.replace(spacer.find('\x44'), 1, "\4")).bytes, testing::Each(0));
  EXPECT_THAT(decode(gif_with("\1\1\1\4\4\4", 1, "!\xf9\4\1\0\0\0\0"s)).bytes,
              ElementsAre(0, 0, 4, 255));
}

TEST(Formats, ATgaIsReadFromEitherEndPackedOrNot) {
  EXPECT_THAT(decode(tga_with(2, 24, 0, "\3\2\1\6\5\4")).bytes, ElementsAre(4, 5, 6, 1, 2, 3));
  EXPECT_THAT(decode(tga_with(3, 8, 0x20, "\1\2")).bytes, ElementsAre(1, 2));
  EXPECT_THAT(decode(tga_with(10, 32, 8, "\x81\3\2\1\7")).bytes,
              ElementsAre(1, 2, 3, 7, 1, 2, 3, 7));
  EXPECT_THAT(decode(tga_with(10, 32, 0, "\x81\3\2\1\0"s)).bytes, ElementsAre(1, 2, 3, 1, 2, 3));
  EXPECT_THAT(refusal_of(tga_with(3, 8, 0x10, "\1\2")), HasSubstr("mirrored"));
}

TEST(Formats, APsdKeepsSixteenBitsAndItsProfile) {
  const std::string resources = psd_resource(1039, wide_profile()) +
                                psd_resource(1005, high_first(300 << 16, 4) + "\0\1\0\1"s +
                                                       high_first(150 << 16, 4) + "\0\1\0\1"s);
  const Image image = decode(psd_with(3, 16, "\0\0\1\2\0\0\3\4\0\0\5\6\0\0"s, resources));
  EXPECT_THAT(from_bytes<std::uint16_t>(image.bytes), ElementsAre(0x102, 0x304, 0x506, 0, 0, 0));
  EXPECT_TRUE(image.metadata.profile == wide_profile());
  EXPECT_THAT(image.metadata.resolution, ElementsAre(300, 150));
}

TEST(Formats, ThePsdsFourthChannelIsAlphaOnlyIfItsLayersSaySo) {
  const std::string packed =
      "\0\1"s + std::string(16, '\0') + "\0\1\0\1\0\2\0\2\0\3\0\3\0\0\0\xff"s;
  EXPECT_THAT(decode(psd_with(4, 8, packed)).bytes, ElementsAre(1, 2, 3, 1, 2, 3));
  EXPECT_THAT(decode(psd_with(4, 8, packed, "", "\0\0\0\4\xff\xff\0\0"s)).bytes,
              ElementsAre(1, 2, 3, 0, 1, 2, 3, 255));
  EXPECT_THAT(refusal_of(psd_with(4, 16, packed)), HasSubstr("16 without compression"));
  EXPECT_THAT(refusal_of(psd_with(4, 8, packed, psd_resource(1057, "\0\0\0\1\0"s))),
              HasSubstr("no merged picture"));
}

TEST(Formats, ThatAreCutShortAreRefused) {
  const std::string gif = gif_with("\1\2\3\4\5\6");
  std::string wide_tga = tga_with(3, 8, 0, std::string(400, 'x'));
  wide_tga[12] = '\xc8';
  for (const std::string& whole :
       {gif.substr(0, gif.size() - 1), wide_tga, tga_with(10, 24, 0, "\x81\3\2\1"),
        psd_with(3, 8, "\0\0\1\2\3\4\5\6"s)}) {
    ASSERT_EQ(refusal_of(whole), "no error");
    for (std::size_t kept = 1; kept < whole.size(); ++kept)
      EXPECT_THAT(refusal_of(whole.substr(0, kept)), HasSubstr("cannot read"))
          << whole.size() << ' ' << kept;
  }
}

// A JPEG with a second one behind it, which its MPF index gives a type.
std::string multi_picture(const std::string& jpeg, unsigned type) {
  const std::string index = "MPF\0MM\0*\0\0\0\x08\0\1\xb0\2\0\7\0\0\0\x20\0\0\0\x1a\0\0\0\0"s +
                            high_first(0x030000, 4) + std::string(12, '\0') + high_first(type, 4) +
                            std::string(12, '\0');
  return with_segment(jpeg, 2, index) + jpeg;
}

TEST(Frames, AreNeverDestroyedAndTheFirstIsNotUsedInSilence) {
  const std::string jpeg = make_jpeg({{2, 1}, 1, 1, {9, 99}});
  const std::string png = make_png({{2, 1}, 0, 8, {9, 99}});
  const fs::path folder = test_folder();
  const std::map<std::string, std::string> files{
      {"animated.png", png.substr(0, 33) + png_chunk("acTL\0\0\0\2\0\0\0\0"s) + png.substr(33)},
      {"piped.png", png + png},
      {"gif.png", gif_with("\1\2\3\4\5\6", 2)},
      {"stereo.jpg", multi_picture(jpeg, 0x020002)},
      {"motion.jpg", jpeg + "\r\n--frame\r\n" + jpeg},
      {"live.jpg", jpeg + "\0\0\0\x18"s + "ftypmp42"},
      {"stack.pgm", "P5 2 1 255 abP5 2 1 255 cd"},
      {"text.pgm", "P2 2 1 9 1 2\nP2 2 1 9 3 4\n"}};
  for (const auto& [name, contents] : files) write_file(folder / "in" / name, contents);
  const Ran in_place = run_histeq(folder, {"equalize", "in", "-o", "in", "--overwrite"});
  const Ran elsewhere = run_histeq(folder, {"equalize", "in", "-o", "out"});
  EXPECT_EQ(std::pair(in_place.status, elsewhere.status), std::pair(2, 0));
  for (const auto& [name, contents] : files) {
    EXPECT_EQ(read_file(folder / "in" / name), contents);
    EXPECT_THAT(in_place.errors,
                HasSubstr("cannot replace in/" + name + ": it has several frames"));
    EXPECT_THAT(elsewhere.errors, HasSubstr(name + " has several frames, and only the first"));
    EXPECT_FALSE(read_image(folder / "out" / name).metadata.has_more_frames) << name;
  }
  EXPECT_THAT(run_histeq(folder, {"edges", "in/stack.pgm"}).errors, HasSubstr("only the first"));
}

TEST(Frames, AreNotWhatACameraOrAnEditorAppends) {
  const std::string jpeg = make_jpeg({{2, 1}, 1, 1, {9, 99}});
  for (const std::string& file :
       {multi_picture(jpeg, 0x010002), with_segment(jpeg, 1, jpeg), jpeg + "\0\0padding"s,
        "P5 2 1 255 aP\n"s, gif_with("\1\2\3\4\5\6", 1, "!\xfe\2,,\0"s)})
    EXPECT_FALSE(decode(file).metadata.has_more_frames) << file.size();
}

}  // namespace
}  // namespace histeq
