#include <future>
#include <opencv2/imgproc.hpp>

#include "reference/edges/opencv_peer.hpp"

namespace histeq {
namespace {

class Chain final : public OpenCvChain {
 public:
  Chain(cv::Mat rgb, Search search) : rgb_(std::move(rgb)), search_(search) {}

  void run(std::size_t link) override {
    auto& [gray, blurred, edges] = images_;
    if (link == kGrayLink) cv::cvtColor(rgb_, gray, cv::COLOR_RGB2GRAY);
    if (link == kBlurLink) cv::GaussianBlur(gray, blurred, {3, 3}, 0);
    if (link == kCannyLink) cv::Canny(blurred, edges, kWeakEdge, kStrongEdge);
    if (link == kLinesLink)
      cv::HoughLines(edges, lines_, 1, CV_PI / kAngles, static_cast<int>(search_.line_threshold));
    if (link == kCirclesLink) {
      // The fastest settings found that miss none of the planted discs. Its thresholds for edges
      // are three times ours, so it has far fewer to vote with.
      cv::HoughCircles(blurred, circles_, cv::HOUGH_GRADIENT, 1, 20, 3 * kStrongEdge, 30,
                       static_cast<int>(search_.least_radius),
                       static_cast<int>(search_.most_radius));
    }
  }

  // HoughLines uses one core, and HoughCircles finds its own edges, so they run side by side.
  void run_all() override {
    for (const std::size_t link : {kGrayLink, kBlurLink, kCannyLink}) run(link);
    auto lines = std::async(std::launch::async, [this] { run(kLinesLink); });
    run(kCirclesLink);
    lines.get();
  }

  [[nodiscard]] Bytes output(std::size_t link) const override {
    if (link == kLinesLink) return ranking_of(lines());
    if (link == kCirclesLink) return ranking_of(circles());
    return {images_.at(link).datastart, images_.at(link).dataend};
  }

 private:
  static unsigned nearest(double value) { return static_cast<unsigned>(std::lround(value)); }

  [[nodiscard]] std::vector<Line> lines() const {
    std::vector<Line> all;
    for (const cv::Vec3f& line : lines_) {
      all.push_back({nearest(line[2]), nearest(line[1] * kAngles / CV_PI),
                     nearest(double{line[0]} + rgb_.cols + rgb_.rows)});
    }
    return all;
  }

  [[nodiscard]] std::vector<Circle> circles() const {
    std::vector<Circle> all;
    for (const cv::Vec3f& circle : circles_)
      all.push_back({0, nearest(circle[1]), nearest(circle[0]), nearest(circle[2])});
    return all;
  }

  cv::Mat rgb_;
  Search search_;
  std::array<cv::Mat, kLinesLink> images_;
  std::vector<cv::Vec3f> lines_, circles_;
};

}  // namespace

OpenCvChain* histeq_opencv(Size size, const std::uint8_t* rgb, Search search, unsigned threads) {
  if (cv::getNumThreads() != static_cast<int>(threads))
    cv::setNumThreads(static_cast<int>(threads));
  return new Chain({static_cast<int>(size.height), static_cast<int>(size.width), CV_8UC3,
                    const_cast<std::uint8_t*>(rgb)},
                   search);
}

}  // namespace histeq
