// Two histograms. That of centres has a bin per pixel: far too many for shared memory, but so many
// that global atomics seldom meet. That of radii is small, and private to a block for each centre.
// Flaw: a ray's votes lie in many sectors, so voting is the slowest kernel of the whole chain.
#include <histeq/lab.cuh>

using histeq::Circle;
using histeq::ClampedImage;
using histeq::kWarpSize;

__device__ float length(int x, int y) { return sqrtf(static_cast<float>(x * x + y * y)); }

// A warp looks at 32 pixels, and then shares out the radii of each that is an edge.
__global__ void vote(ClampedImage image, const std::uint8_t* edges, int least, int most,
                     unsigned* votes) {
  const int lane = threadIdx.x % kWarpSize;
  const int own_x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y;
  const bool is_edge = own_x < image.width && edges[y * image.width + own_x] != 0;
  for (unsigned left = __ballot_sync(histeq::kAllLanes, is_edge); left != 0; left &= left - 1) {
    const int x = own_x - lane + __ffs(left) - 1;
    const auto [dx, dy] = image.gradient(x, y);
    const float2 unit{dx / length(dx, dy), dy / length(dx, dy)};
    const unsigned weight = abs(dx) + abs(dy);
    const auto add = [&](int column, int row) {
      if (image.has(column, row)) atomicAdd(&votes[row * image.width + column], weight);
    };
    for (int radius = least + lane; radius <= most; radius += kWarpSize) {
      const int right = __float2int_rn(radius * unit.x);
      const int down = __float2int_rn(radius * unit.y);
      add(x + right, y + down);
      add(x - right, y - down);
    }
  }
}

// A thread has a strip of a column, whose 5 x 5 windows share the sums of their rows.
constexpr int kStrip = 8;

__global__ void score(const unsigned* votes, ClampedImage image, unsigned* scores) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int top = blockIdx.y * kStrip;
  unsigned rows[kStrip + 4] = {};
  for (int i = 0; i < kStrip + 4; ++i) {
    for (int right = -2; right <= 2; ++right) {
      if (image.has(x + right, top + i - 2))
        rows[i] += votes[(top + i - 2) * image.width + x + right];
    }
  }
  for (int i = 0; i < kStrip; ++i) {
    if (image.has(x, top + i))
      scores[(top + i) * image.width + x] =
          rows[i] + rows[i + 1] + rows[i + 2] + rows[i + 3] + rows[i + 4];
  }
}

__global__ void find_centres(const unsigned* scores, ClampedImage image,
                             histeq::List<Circle> centres) {
  constexpr int kReach = histeq::kCentreSpacing;
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y;
  if (x >= image.width) return;
  const auto at = [&](unsigned column, unsigned row) {
    return Circle{scores[row * image.width + column], row, column, 0};
  };
  const Circle own = at(x, y);
  if (own.votes <= histeq::kCentreVotes) return;
  for (int row = max(y - kReach, 0); row <= min(y + kReach, image.height - 1); ++row) {
    for (int column = max(x - kReach, 0); column <= min(x + kReach, image.width - 1); ++column) {
      if (comes_before(at(column, row), own)) return;
    }
  }
  centres.push(own);
}

// One block per centre.
__global__ void measure_rims(ClampedImage image, const std::uint8_t* edges,
                             const histeq::Ranking<Circle>* centres, int least, int most,
                             histeq::List<Circle> circles) {
  __shared__ unsigned counts[histeq::kMostRadius + 2];
  if (blockIdx.x >= centres->count) return;
  const Circle centre = centres->strongest[blockIdx.x];
  const int reach = most + 1;
  for (int i = threadIdx.x; i <= reach; i += blockDim.x) counts[i] = 0;
  __syncthreads();

  for (int down = threadIdx.x / kWarpSize - reach; down <= reach; down += blockDim.x / kWarpSize) {
    for (int right = threadIdx.x % kWarpSize - reach; right <= reach; right += kWarpSize) {
      const int x = centre.x + right;
      const int y = centre.y + down;
      if (!image.has(x, y) || edges[y * image.width + x] == 0) continue;
      const auto [dx, dy] = image.gradient(x, y);
      const int distance = __float2int_rn(length(right, down));
      const bool is_radial = 4 * abs(dx * down - dy * right) <= abs(dx * right + dy * down);
      if (is_radial && distance <= reach) atomicAdd(&counts[distance], 1);
    }
  }
  __syncthreads();

  if (threadIdx.x != 0) return;
  unsigned radius = least;
  for (int other = least + 1; other <= most; ++other) {
    if (counts[other] > counts[radius]) radius = other;
  }
  const unsigned rim = counts[radius - 1] + counts[radius] + counts[radius + 1];
  if (rim >= 3 * radius) circles.push({rim, centre.y, centre.x, radius});
}

struct Workspace {
  // A square whose side is kCentreSpacing holds one centre at most.
  Workspace(std::size_t width, std::size_t height)
      : votes(width * height),
        scores(width * height),
        centres((width / histeq::kCentreSpacing + 1) * (height / histeq::kCentreSpacing + 1)) {}

  histeq::DeviceArray<unsigned> votes, scores;
  histeq::ListStorage<Circle> centres;
  histeq::ListStorage<Circle> circles{histeq::kMostRanked};
};

void hough_circles(const std::uint8_t* pixels, const std::uint8_t* edges, unsigned width,
                   unsigned height, unsigned least_radius, unsigned most_radius,
                   histeq::Ranking<Circle>* circles, histeq::Launch launch) {
  cudaStream_t stream = launch.stream;
  const Workspace& workspace = histeq::keep<Workspace>(launch, width, height);
  unsigned* votes = workspace.votes.get();
  unsigned* scores = workspace.scores.get();
  const histeq::List<Circle> centres = workspace.centres.emptied(stream);
  const histeq::List<Circle> found = workspace.circles.emptied(stream);
  workspace.votes.zero(stream);

  const ClampedImage image{pixels, width, height};
  const unsigned threads = launch.block_size;
  const dim3 rows(histeq::blocks_for(width, threads), height);
  const dim3 strips(rows.x, histeq::blocks_for(height, kStrip));
  vote<<<rows, threads, 0, stream>>>(image, edges, least_radius, most_radius, votes);
  score<<<strips, threads, 0, stream>>>(votes, image, scores);
  find_centres<<<rows, threads, 0, stream>>>(scores, image, centres);
  histeq::rank(centres, circles, launch);  // The output holds the best centres for a moment.
  measure_rims<<<histeq::kMostRanked, threads, 0, stream>>>(image, edges, circles, least_radius,
                                                            most_radius, found);
  histeq::rank(found, circles, launch);
}
