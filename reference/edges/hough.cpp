// The Hough transforms: histograms whose bins are shapes.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "reference/edges/plain.hpp"

namespace histeq::reference {
namespace {

struct Point {
  int x, y;
};

// From the top, and then from the left.
std::vector<Point> edge_points(Plane edges) {
  std::vector<Point> points;
  for (int y = 0; y < edges.height; ++y) {
    for (int x = 0; x < edges.width; ++x) {
      if (edges.at(x, y) != 0) points.push_back({x, y});
    }
  }
  return points;
}

// Counts in rows and columns, with zeros all around.
class Votes {
 public:
  Votes(int columns, int rows)
      : columns_(columns), rows_(rows), counts_(static_cast<std::size_t>(columns) * rows) {}

  void add(int column, int row, unsigned count = 1) {
    if (has(column, row)) counts_[row * columns_ + column] += count;
  }
  [[nodiscard]] unsigned at(int column, int row) const {
    return has(column, row) ? counts_[row * columns_ + column] : 0;
  }

 private:
  [[nodiscard]] bool has(int column, int row) const {
    return column >= 0 && column < columns_ && row >= 0 && row < rows_;
  }

  int columns_, rows_;
  Counts counts_;
};

int nearest(float value) { return static_cast<int>(std::lrint(value)); }  // Ties go to even.

float length(int x, int y) { return std::sqrt(static_cast<float>(x * x + y * y)); }

template <class Shape>
std::vector<Shape> ranked(std::vector<Shape> shapes) {
  std::ranges::sort(shapes, [](const Shape& a, const Shape& b) { return comes_before(a, b); });
  return shapes;
}

// A circle's gradients all point at its centre, or away from it. A vote weighs what the gradient
// does, so that a small, clear circle stands out from faint clutter.
Votes vote_for_centres(Plane image, const std::vector<Point>& points, int least, int most) {
  Votes votes(image.width, image.height);
  for (const auto [x, y] : points) {
    const auto [dx, dy] = gradient(image, x, y);
    const float unit_x = static_cast<float>(dx) / length(dx, dy);
    const float unit_y = static_cast<float>(dy) / length(dx, dy);
    const unsigned weight = std::abs(dx) + std::abs(dy);
    for (int radius = least; radius <= most; ++radius) {
      const int right = nearest(static_cast<float>(radius) * unit_x);
      const int down = nearest(static_cast<float>(radius) * unit_y);
      votes.add(x + right, y + down, weight);
      votes.add(x - right, y - down, weight);
    }
  }
  return votes;
}

// Gradients are only roughly true, so a pixel's score is the sum of the 5 x 5 votes around it.
Votes scores_of(const Votes& votes, Plane image) {
  const auto sums_along = [&](const Votes& counts, int right, int down) {
    Votes sums(image.width, image.height);
    for (int y = 0; y < image.height; ++y) {
      for (int x = 0; x < image.width; ++x) {
        unsigned sum = 0;
        for (int step = -2; step <= 2; ++step) sum += counts.at(x + step * right, y + step * down);
        sums.add(x, y, sum);
      }
    }
    return sums;
  };
  return sums_along(sums_along(votes, 1, 0), 0, 1);
}

Circle centre_at(const Votes& scores, int x, int y) {
  return {scores.at(x, y), static_cast<unsigned>(y), static_cast<unsigned>(x), 0};
}

bool is_best_nearby(const Votes& scores, int x, int y) {
  const Circle own = centre_at(scores, x, y);
  for (int row = y - kCentreSpacing; row <= y + kCentreSpacing; ++row) {
    for (int column = x - kCentreSpacing; column <= x + kCentreSpacing; ++column) {
      if (comes_before(centre_at(scores, column, row), own)) return false;
    }
  }
  return true;
}

std::vector<Circle> best_centres(const Votes& scores, Plane image) {
  std::vector<Circle> centres;
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      if (scores.at(x, y) > kCentreVotes && is_best_nearby(scores, x, y))
        centres.push_back(centre_at(scores, x, y));
    }
  }
  centres = ranked(std::move(centres));
  centres.resize(std::min<std::size_t>(centres.size(), kMostRanked));
  return centres;
}

// The second histogram: of the distances to the edge pixels whose gradient is within 14 degrees
// of pointing at the centre or away from it.
Counts count_distances(Plane image, Plane edges, Point centre, int reach) {
  Counts counts(reach + 1);
  for (int down = -reach; down <= reach; ++down) {
    for (int right = -reach; right <= reach; ++right) {
      const Point point{centre.x + right, centre.y + down};
      if (!edges.has(point.x, point.y) || edges.at(point.x, point.y) == 0) continue;
      const auto [dx, dy] = gradient(image, point.x, point.y);
      const int distance = nearest(length(right, down));
      const bool is_radial =
          4 * std::abs(dx * down - dy * right) <= std::abs(dx * right + dy * down);
      if (is_radial && distance <= reach) ++counts[distance];
    }
  }
  return counts;
}

}  // namespace

std::vector<Normal> normals() {
  std::vector<Normal> all(kAngles);
  float angle = 0;
  for (Normal& normal : all) {
    normal = {static_cast<float>(std::cos(double{angle})),
              static_cast<float>(std::sin(double{angle}))};
    angle += static_cast<float>(std::numbers::pi / kAngles);
  }
  return all;
}

std::vector<Line> hough_lines(Plane edges, unsigned threshold) {
  const int origin = edges.width + edges.height;
  const int bins = 2 * origin + 1;
  const std::vector<Point> points = edge_points(edges);
  const std::vector<Normal> all = normals();
  Votes votes(bins, kAngles);
  for (int angle = 0; angle < std::ssize(all); ++angle) {
    const Normal normal = all[angle];
    for (const auto [x, y] : points) {
      const float distance = static_cast<float>(x) * normal.x + static_cast<float>(y) * normal.y;
      votes.add(origin + nearest(distance), angle);
    }
  }
  std::vector<Line> lines;
  for (int angle = 0; angle < std::ssize(all); ++angle) {
    for (int bin = 0; bin < bins; ++bin) {
      const unsigned own = votes.at(bin, angle);
      if (own > threshold && own > votes.at(bin - 1, angle) && own >= votes.at(bin + 1, angle) &&
          own > votes.at(bin, angle - 1) && own >= votes.at(bin, angle + 1))
        lines.push_back({own, static_cast<unsigned>(angle), static_cast<unsigned>(bin)});
    }
  }
  return ranked(std::move(lines));
}

std::vector<Circle> hough_circles(Plane image, Plane edges, unsigned least_radius,
                                  unsigned most_radius) {
  const auto least = static_cast<int>(least_radius);
  const auto most = static_cast<int>(most_radius);
  const Votes scores = scores_of(vote_for_centres(image, edge_points(edges), least, most), image);
  std::vector<Circle> circles;
  for (const Circle& centre : best_centres(scores, image)) {
    const Counts counts = count_distances(
        image, edges, {static_cast<int>(centre.x), static_cast<int>(centre.y)}, most + 1);
    const auto fullest = std::max_element(counts.begin() + least, counts.end() - 1);
    const auto radius = static_cast<unsigned>(fullest - counts.begin());
    const unsigned rim = counts[radius - 1] + counts[radius] + counts[radius + 1];
    // A whole rim has about six pixels for each of its radius.
    if (rim >= 3 * radius) circles.push_back({rim, centre.y, centre.x, radius});
  }
  return ranked(std::move(circles));
}

}  // namespace histeq::reference
