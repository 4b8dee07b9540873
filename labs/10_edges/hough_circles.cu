// Vote for centres along each gradient, then find each good centre's radius with a histogram.
//
// The task is in README.md, beside this file. Check it with: ./histeq check 10/hough_circles
#include <histeq/lab.cuh>

void hough_circles(const std::uint8_t* pixels, const std::uint8_t* edges, unsigned width,
                   unsigned height, unsigned least_radius, unsigned most_radius,
                   histeq::Ranking<histeq::Circle>* circles, histeq::Launch launch) {
  histeq::not_started();  // Delete this line when you begin.
}
