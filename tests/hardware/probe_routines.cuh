// The longer probes. Each sets r[0] and r[1] from x[0] to x[3], in a block of 128 threads.
#pragma once

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_bf16.h>
#include <mma.h>

#include <cstdio>

namespace routines {

using Word = unsigned long long;

// Each call's array is read by the calls below it.
inline __device__ __noinline__ Word branch_out(unsigned depth, const Word* above) {
  const Word own[2] = {above[depth % 2] * 3 + depth, above[0] ^ above[1]};
  return depth < 2 ? own[0] : branch_out(depth - 1, own) * 5 + branch_out(depth - 2, own) + own[1];
}

inline __device__ void recur(const Word* x, Word* r) { r[0] = branch_out(x[0] % 5, x + 1); }

struct Term {
  __device__ virtual ~Term() {}
  __device__ virtual Word value(Word x) const { return x + 1; }
};

struct Scaled : Term {
  __device__ Scaled(Term* inner, Word factor) : inner(inner), factor(factor) {}
  __device__ ~Scaled() override { delete inner; }
  __device__ Word value(Word x) const override { return inner->value(x) * factor; }
  Term* inner;
  Word factor;
};

inline __device__ void call_through_pointers(const Word* x, Word* r) {
  Term* term = new Term;
  for (unsigned i = 0; i < x[0] % 3; ++i) term = new Scaled(term, x[1] + i);
  r[0] = term->value(x[2]);
  delete term;
}

inline __device__ void jump_by_table(const Word* x, Word* r) {
  asm("{ ways: .branchtargets one, two, done; brx.idx %1, ways; one: add.u64 %0, %0, 1; two: "
      "add.u64 %0, %0, 2; done: }"
      : "+l"(r[0])
      : "r"(static_cast<unsigned>(x[0] % 3)));
}

inline __device__ void count_printed(const Word* /*x*/, Word* r) {
  if (threadIdx.x != 0) return;
  r[0] = printf("%s%.0d", "", 0);
  r[1] = printf("%*s", 0, "");
}

inline __device__ void add_shared_pairs(const Word* x, Word* r) {
  __shared__ __half2 sums[128];
  const auto pair = [](Word bits) { return __floats2half2_rn(bits % 4099 / 7.0F, bits % 61); };
  sums[threadIdx.x] = pair(x[0]);
  __syncthreads();
  const __half2 old = atomicAdd(&sums[threadIdx.x ^ 1], pair(x[1]));
  __syncthreads();
  memcpy(&r[0], &old, sizeof(old));
  memcpy(&r[1], &sums[threadIdx.x], sizeof(old));
}

// Warps 0 and 1 swap values. Warp 2 passes one to warp 3, and does not wait.
inline __device__ void meet_in_pairs(const Word* x, Word* r) {
  __shared__ Word values[128];
  const unsigned warp = threadIdx.x / 32;
  values[threadIdx.x] = x[0];
  if (warp == 2) {
    asm volatile("bar.arrive 2, 64;" ::: "memory");
  } else {
    asm volatile("bar.sync %0, 64;" ::"r"(1 + warp / 2) : "memory");
    r[0] = values[threadIdx.x ^ 33];
  }
}

// Half of the threads drop out in the first phase.
inline __device__ void pass_phases(const Word* x, Word* r) {
  __shared__ Word barriers[2];
  __shared__ Word values[2][128];
  auto barrier = static_cast<unsigned>(__cvta_generic_to_shared(barriers));
  Word token = 0;
  if (threadIdx.x == 0) {
    asm volatile(
        "mbarrier.init.shared.b64 [%0], 128; mbarrier.init.shared.b64 [%0+8], 9;"
        "mbarrier.arrive.noComplete.shared.b64 %1, [%0+8], 2;"
        "mbarrier.arrive.noComplete.shared.b64 %1, [%0+8], 3;"
        "{ .reg .b32 n; mbarrier.pending_count.b64 n, %1; cvt.u64.u32 %1, n; }"
        "mbarrier.inval.shared.b64 [%0+8];"
        : "+r"(barrier), "+l"(r[1])::"memory");
  }
  __syncthreads();
  values[0][threadIdx.x] = x[0];
  if (threadIdx.x >= 64) {
    asm volatile("mbarrier.arrive_drop.shared.b64 _, [%0];" ::"r"(barrier) : "memory");
    return;
  }
  asm volatile(
      "{ .reg .pred p; cp.async.mbarrier.arrive.shared.b64 [%1]; mbarrier.arrive.shared.b64 %0, "
      "[%1];"
      "again: mbarrier.test_wait.shared.b64 p, [%1], %0; @!p bra again; }"
      : "+l"(token)
      : "r"(barrier)
      : "memory");
  values[1][threadIdx.x] = values[0][127 - threadIdx.x] + x[1];
  asm volatile(
      "{ .reg .pred p; membar.cta; cp.async.mbarrier.arrive.noinc.shared.b64 [%0];"
      "again: mbarrier.test_wait.parity.shared.b64 p, [%0], 1; @!p bra again; }" ::"r"(barrier)
      : "memory");
  r[0] = values[1][63 - threadIdx.x];
}

inline __device__ void reduce_wide_tiles(const Word* x, Word* r) {
  namespace cg = cooperative_groups;
  const auto tile = cg::tiled_partition<64>(cg::this_thread_block());
  r[0] = cg::reduce(tile, x[0], cg::plus<Word>());
  r[1] = tile.shfl(x[1], 37);
}

// Of mixed sizes, so that the way in which sums are rounded shows.
template <class T>
__device__ T entry(Word seed, unsigned index) {
  const Word mixed = (seed + index + blockIdx.x * 4099) * 0x9e3779b97f4a7c15;
  const auto bits = static_cast<int>((mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9 >> 32);
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(bits);
  } else {
    return static_cast<T>(static_cast<float>(bits) * 0x1p-28F /
                          static_cast<float>(1 << (bits & 7)));
  }
}

template <int kM, int kN, int kK, class Factor, class Sum, bool kByRows>
__device__ void multiply(const Word* x, Word* r) {
  namespace wmma = nvcuda::wmma;
  using Element = std::conditional_t<std::is_same_v<Factor, float>, wmma::precision::tf32, Factor>;
  using First = std::conditional_t<kByRows, wmma::row_major, wmma::col_major>;
  using Second = std::conditional_t<kByRows, wmma::col_major, wmma::row_major>;
  constexpr int kStride = 32;
  __shared__ alignas(32) Factor factors[2][kStride * kStride];
  __shared__ alignas(32) Sum sums[kStride * kStride];
  for (unsigned i = threadIdx.x; i < kStride * kStride; i += blockDim.x) {
    for (unsigned side = 0; side < 2; ++side)
      factors[side][i] = entry<Factor>(x[side], 2 * i + side);
    sums[i] = entry<Sum>(x[2], i + 5000);
  }
  __syncthreads();
  if (threadIdx.x < 32) {
    wmma::fragment<wmma::matrix_a, kM, kN, kK, Element, First> a;
    wmma::fragment<wmma::matrix_b, kM, kN, kK, Element, Second> b;
    wmma::fragment<wmma::accumulator, kM, kN, kK, Sum> c;
    wmma::load_matrix_sync(a, factors[0], kStride);
    wmma::load_matrix_sync(b, factors[1], kStride);
    wmma::load_matrix_sync(c, sums, kStride, kByRows ? wmma::mem_row_major : wmma::mem_col_major);
    wmma::mma_sync(c, a, b, c);
    wmma::store_matrix_sync(sums, c, kStride, kByRows ? wmma::mem_col_major : wmma::mem_row_major);
  }
  __syncthreads();
  for (unsigned i = 0; i < 8; ++i) {
    Word bits = 0;
    memcpy(&bits, &sums[threadIdx.x + 128 * i], sizeof(Sum));
    r[i == 0 ? 0 : 1] += bits;
  }
}

}  // namespace routines
