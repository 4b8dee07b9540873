// The references that compute in floating point give the same bytes on every processor. The digests
// are of results that equal OpenCV's on x86-64. On Arm, OpenCV fuses multiplications with
// additions, and so cannot be the judge.
#include "common/image/scenes.hpp"
#include "reference/clahe/plain.hpp"
#include "reference/compositor/plain.hpp"
#include "reference/edges/kinds.hpp"
#include "reference/pictures/tuned.hpp"
#include "tests/support.hpp"

namespace histeq {
namespace {

// FNV-1a.
std::uint32_t digest_of_bytes(const Bytes& bytes) {
  std::uint32_t digest = 2166136261;
  for (const std::uint8_t byte : bytes) digest = (digest ^ byte) * 16777619;
  return digest;
}

std::uint32_t digest_of_tuned_clahe(unsigned depth) {
  Image image{{401, 300}, 1, depth, make_scene("photo", {401 * depth, 300}, 3)};
  tuned::equalize_image(image, reference::Clahe{}, 2);
  return digest_of_bytes(image.bytes);
}

TEST(SameBits, Clahe) {
  EXPECT_EQ(digest_of_bytes(reference::clahe(make_scene("photo", {401, 300}, 3), 401, 300)),
            76529916U);
  EXPECT_EQ(digest_of_tuned_clahe(1), 76529916U);
  EXPECT_EQ(digest_of_tuned_clahe(2), 886017197U);
}

TEST(SameBits, HoughLines) {
  const Size size{1921, 1083};
  Bytes rgb;
  for (const std::uint8_t level : make_scene("shapes", size, 7)) rgb.insert(rgb.end(), 3, level);
  const std::vector<Job> chain = make_chain(size, share(rgb), {200, 8, 12});
  EXPECT_EQ(digest_of_bytes(*chain.at(kLinesLink).buffers.back().data), 2044319456U);
}

}  // namespace
}  // namespace histeq
