#include <algorithm>
#include <array>

#include "common/image/codecs.hpp"

namespace histeq {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kMostBytes = kMostPixels;

struct Signature {
  std::string_view bytes;
  std::size_t offset;
  const char* format;
  Image (*decode)(std::string_view) = nullptr;
};

constexpr std::array<Signature, 20> kSignatures{{{"\x89PNG", 0, "PNG", decode_png},
                                                 {"\xff\xd8", 0, "JPEG", decode_jpeg},
                                                 {"BM", 0, "BMP", decode_bmp},
                                                 {"P1", 0, "PNM", decode_pnm},
                                                 {"P2", 0, "PNM", decode_pnm},
                                                 {"P3", 0, "PNM", decode_pnm},
                                                 {"P4", 0, "PNM", decode_pnm},
                                                 {"P5", 0, "PNM", decode_pnm},
                                                 {"P6", 0, "PNM", decode_pnm},
                                                 {"II*\0"sv, 0, "TIFF"},
                                                 {"MM\0*"sv, 0, "TIFF"},
                                                 {"WEBP", 8, "WebP"},
                                                 {"ftyphei", 4, "HEIC"},
                                                 {"ftyphev", 4, "HEIC"},
                                                 {"ftypmif1", 4, "HEIC"},
                                                 {"ftypmsf1", 4, "HEIC"},
                                                 {"ftypavi", 4, "AVIF"},
                                                 {"GIF8", 0, "GIF"},
                                                 {"\xff\x0a", 0, "JPEG XL"},
                                                 {"JXL ", 4, "JPEG XL"}}};

const Signature* signature_of(std::string_view file) {
  const auto* found = std::ranges::find_if(kSignatures, [&](const Signature& signature) {
    return file.substr(std::min(file.size(), signature.offset)).starts_with(signature.bytes);
  });
  return found == kSignatures.end() ? nullptr : found;
}

auto decoder_for(std::string_view file) {
  constexpr const char* kRead =
      "the formats that are read are PNG, JPEG, BMP and PNM (PGM, PPM, PBM)";
  if (file.empty()) throw InputError("the file is empty");
  const Signature* signature = signature_of(file);
  if (signature == nullptr) throw InputError("it is not a known image; {}", kRead);
  if (signature->decode == nullptr) throw InputError("it is {}; {}", signature->format, kRead);
  return signature->decode;
}

// Enough to tell the format, or nothing if the file cannot be read.
std::string start_of(const fs::path& path) try {
  return read_file(path, 16);
} catch (const InputError&) {
  return "";
}

}  // namespace

void check_decoded_size(const Image& header) {
  if (header.size.pixels() == 0) throw InputError("the image has no pixels");
  if (header.size.pixels() > kMostBytes / header.pixel_bytes()) {
    throw InputError("{} is past the limit of 2 GiB of samples", to_string(header.size));
  }
}

bool looks_like_image(const fs::path& path) {
  const Signature* signature = signature_of(start_of(path));
  if (signature == nullptr) return false;
  // Many a text begins with "BM" or "P1".
  const bool is_sure = signature->bytes.size() > 2 || signature->bytes[0] == '\xff';
  return is_sure || !path.has_extension() || lower_extension(path) == ".pbm";
}

Image read_image(const fs::path& path) {
  const auto naming_the_file = [&](const auto& step) {
    try {
      return step();
    } catch (const InputError& error) {
      throw InputError("cannot read {}: {}", display(path), error.what());
    }
  };
  // A film is refused by its first bytes, and not after all have been read.
  constexpr std::size_t kFirstBytes = std::size_t{64} << 10;
  std::string file = read_file(path, kFirstBytes);
  if (file.size() == kFirstBytes) {
    naming_the_file([&] {
      decoder_for(file);
      if (fs::file_size(path) > kMostBytes) throw InputError("it is past the limit of 2 GiB");
    });
    file = read_file(path);
  }
  return naming_the_file([&] { return decoder_for(file)(file); });
}

}  // namespace histeq
