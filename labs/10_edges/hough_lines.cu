// List the edge pixels, count each angle's votes in shared memory, and rank the peaks.
//
// The task is in README.md, beside this file. Check it with: ./histeq check 10/hough_lines
#include <histeq/lab.cuh>

void hough_lines(const std::uint8_t* edges, unsigned width, unsigned height,
                 const histeq::Normal* normals, unsigned threshold,
                 histeq::Ranking<histeq::Line>* lines, histeq::Launch launch) {
  histeq::not_started();  // Delete this line when you begin.
}
