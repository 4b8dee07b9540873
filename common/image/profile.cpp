#include <lcms2.h>

#include <algorithm>
#include <memory>

#include "common/image/codecs.hpp"

namespace histeq {
namespace {

using Profile = std::unique_ptr<void, decltype([](void* profile) { cmsCloseProfile(profile); })>;

// What a PNG's gamma and primaries come to. Where it lacks either, that is sRGB's.
Profile made_profile(const std::map<std::string, std::string>& chunks, bool is_gray) {
  const auto number = [&](const char* chunk, std::size_t index, double usual) {
    return chunks.contains(chunk) ? big_endian(chunks.at(chunk), 4 * index) / 1e5 : usual;
  };
  const auto point = [&](std::size_t index, double x, double y) {
    return cmsCIExyY{number("cHRM", 2 * index, x), number("cHRM", 2 * index + 1, y), 1};
  };
  const cmsCIExyY white = point(0, 0.3127, 0.329);
  const cmsCIExyYTRIPLE primaries{point(1, 0.64, 0.33), point(2, 0.3, 0.6), point(3, 0.15, 0.06)};
  const Profile srgb(cmsCreate_sRGBProfile());
  const double gamma = number("gAMA", 0, 0);
  cmsToneCurve* curve =
      gamma > 0
          ? cmsBuildGamma(nullptr, 1 / gamma)
          : cmsDupToneCurve(static_cast<cmsToneCurve*>(cmsReadTag(srgb.get(), cmsSigRedTRCTag)));
  Profile made(
      is_gray ? cmsCreateGrayProfile(&white, curve)
              : cmsCreateRGBProfile(&white, &primaries, std::array{curve, curve, curve}.data()));
  cmsFreeToneCurve(curve);
  return made;
}

}  // namespace

void convert_to_srgb(Image& image, bool has_inks) {
  const std::string profile = std::exchange(image.metadata.profile, "");
  const unsigned alphas = image.has_alpha() && !has_inks ? 1 : 0;
  const unsigned colours = image.channels < 3 ? 1 : 3;
  const unsigned layout =
      CHANNELS_SH(colours) | EXTRA_SH(alphas) | BYTES_SH(image.bytes_per_sample);
  const Profile from(cmsOpenProfileFromMem(profile.data(), profile.size()));
  const Profile to = made_profile({}, colours == 1);
  // Files hold the inks inverted, as Adobe's programs write them.
  const std::unique_ptr<void, void (*)(void*)> transform(
      from ? cmsCreateTransform(from.get(), has_inks ? TYPE_CMYK_8_REV : layout, to.get(), layout,
                                INTENT_RELATIVE_COLORIMETRIC, cmsFLAGS_BLACKPOINTCOMPENSATION)
           : nullptr,
      cmsDeleteTransform);
  Bytes& bytes = image.bytes;
  if (transform) cmsDoTransform(transform.get(), bytes.data(), bytes.data(), image.size.pixels());
  if (!has_inks) return;
  for (std::size_t i = 0; !transform && i < 3 * image.size.pixels(); ++i)
    bytes[i] = (bytes[i / 3 * 4 + i % 3] * bytes[i / 3 * 4 + 3] + 127) / 255;
  image.channels = 3;
  bytes.resize(3 * image.size.pixels());
}

std::string profile_that_matters(const Image& image) {
  std::string profile = image.metadata.profile;
  const auto& chunks = image.metadata.colour_chunks;
  if (profile.empty() && !chunks.empty() && !chunks.contains("sRGB")) {
    const Profile made = made_profile(chunks, image.channels < 3);
    profile.resize(4096);
    cmsUInt32Number room = profile.size();
    profile.resize(made && cmsSaveProfileToMem(made.get(), profile.data(), &room)
                       ? big_endian(profile, 0)
                       : 0);
  }
  if (profile.empty()) return "";
  // sRGB comes in many versions, and as a gamma of 2.2. None moves these samples by more than 4.
  const Bytes before{192, 80, 80, 80, 192, 80, 80, 80, 192, 128, 128, 128};
  const unsigned channels = image.channels < 3 ? 1 : 3;
  Image probe{{12 / channels, 1}, channels, 1, before, {profile}};
  convert_to_srgb(probe);
  const auto is_near = [](int a, int b) { return std::abs(a - b) <= 4; };
  return std::ranges::equal(before, probe.bytes, is_near) ? "" : profile;
}

}  // namespace histeq
