/// @file
/// All that the simulator can find, and what a student is advised to do about each.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace histeq {

// Rows that share a name are one type to users. They differ in the evidence, and so in the advice.
// clang-format off
#define HISTEQ_FINDINGS(X) \
  X(past_the_end, "out_of_bounds", bug, \
    "The index is past the end of the array. Work out its value for that thread. If the thread " \
    "has no data, since a grid is made of whole blocks, then it must leave out this access.") \
  X(partly_past_the_end, "out_of_bounds", bug, \
    "The access starts inside the array and ends outside it. The last bytes, which do not fill a " \
    "word or a vector, need narrower accesses.") \
  X(before_the_start, "out_of_bounds", bug, \
    "The index is negative, or so large that it wrapped round. Work out its value for that thread.") \
  X(past_shared, "out_of_bounds", bug, \
    "Either the index is wrong, or the array is too small for a block of this size.") \
  X(past_dynamic_shared, "out_of_bounds", bug, \
    "Either the index is wrong, or the third value in <<<...>>> is: it gives the extern shared " \
    "array its size, in bytes.") \
  X(stray_pointer, "out_of_bounds", bug, \
    "The pointer was never set, or its memory was freed before the kernel ran.") \
  X(use_after_free, "out_of_bounds", bug, \
    "Free memory only after the last use of it. If several threads use it, wait for them at " \
    "__syncthreads(), or free it in a later kernel.") \
  X(bad_free, "bad_free", bug, \
    "Give free or delete the very pointer that malloc or new gave in a kernel, and do so once. If " \
    "several threads share it, only one of them may free it.") \
  X(bad_call, "bad_call", bug, \
    "Take the function's address in device code, or in a __device__ variable. An object with " \
    "virtual functions must be constructed in a kernel, and not copied from the host.") \
  X(stack_overflow, "stack_overflow", bug, \
    "See that the recursion ends for every input. If it is meant to go this deep, write it as a " \
    "loop.") \
  X(off_the_surface, "out_of_bounds", bug, \
    "A surface's x counts bytes, so multiply the column by the size of an element. The other " \
    "coordinates count rows and layers. A thread that is outside must leave out this access.") \
  X(copy_out_of_bounds, "out_of_bounds", bug, \
    "The size or the offset does not fit the memory. This call counts in bytes.") \
  X(misaligned, "misaligned", bug, \
    "An access of N bytes must start at a multiple of N. A pointer that you are given may start " \
    "at any address, and two arrays need not be aligned alike.") \
  X(uninitialised_shared, "uninitialised_shared", bug, \
    "Shared memory starts out as garbage. Every entry that is read must have been written, " \
    "whatever the size of the block and of the input.") \
  X(uninitialised_global, "uninitialised_global", bug, \
    "Outputs and new allocations start out as garbage. Every byte that is read or added to must " \
    "have been written first.") \
  X(unwritten_copy, "uninitialised_global", bug, \
    "Memory from cudaMalloc starts out as garbage. See whether the kernel that should fill it ran " \
    "before this copy and wrote to this pointer, and whether the copy goes the right way.") \
  X(partly_unwritten_copy, "uninitialised_global", bug, \
    "Memory from cudaMalloc starts out as garbage. If a kernel should have written those bytes, " \
    "check its grid, its index and its bounds. If the host does not need them, copy less, or " \
    "clear the memory first with cudaMemset.") \
  X(missing_barrier, "shared_race", race, \
    "No barrier stands between these two accesses. Put __syncthreads() after the one that must " \
    "come first. In a loop, they may belong to different rounds.") \
  X(shared_in_place, "shared_race", race, \
    "This line reads a word that another thread writes on the same line. Read into a register, " \
    "wait at __syncthreads(), and then write. A later step must wait for that write too.") \
  X(shared_overwrite, "shared_race", race, \
    "Two threads write one word, so one of the values is lost. If both are to count, use an " \
    "atomic such as atomicAdd. Otherwise give each thread a word of its own.") \
  X(warp_lockstep, "warp_lockstep", race, \
    "The lanes of a warp need not run in step, and volatile does not make them. Put __syncwarp() " \
    "between these accesses, or use a shuffle.") \
  X(lockstep_in_place, "warp_lockstep", race, \
    "The lanes of a warp need not run in step, and volatile does not make them. Read into a " \
    "register, wait at __syncwarp(), and then write. A later step must wait for that write too.") \
  X(missing_block_barrier, "global_race", race, \
    "Both threads are in one block, and no barrier stands between their accesses. Put " \
    "__syncthreads() after the one that must come first.") \
  X(global_in_place, "global_race", race, \
    "This line reads a word that another thread writes on the same line. Read into a register, " \
    "wait at __syncthreads(), and then write. That orders one block only: if there are several, " \
    "write to a second array.") \
  X(global_overwrite, "global_race", race, \
    "Two threads write one word, so one of the values is lost. If both are to count, use an " \
    "atomic such as atomicAdd. Otherwise give each thread a word of its own.") \
  X(cleared_in_kernel, "global_race", race, \
    "One block clears or sets this word inside the kernel, while another block updates it. " \
    "Blocks run in any order, and __syncthreads() orders one block only. Clear it before the " \
    "launch, with cudaMemsetAsync or with a kernel of its own.") \
  X(missing_grid_barrier, "global_race", race, \
    "A grid-wide barrier is missing between these two accesses, since __syncthreads() orders one " \
    "block only. Put cooperative_groups::this_grid().sync() after the one that must come first.") \
  X(plain_read_of_atomic, "global_race", race, \
    "A plain read meets a word that another block may still be changing. If it needs the final " \
    "value, it must wait until all blocks are done. If any recent value will do, as for a flag, " \
    "read it through a volatile pointer or with an atomic.") \
  X(blocks_race, "global_race", race, \
    "Blocks run in any order, and __syncthreads() orders one block only. Give each block its own " \
    "elements, or move the later access to another launch.") \
  X(atomic_scope, "global_race", race, \
    "An atomic with the scope of a block, from atomicAdd_block or cuda::thread_scope_block, is " \
    "atomic only among the threads of that block. A word that other blocks use needs the scope " \
    "of the device, which is the usual one.") \
  X(missing_fence, "missing_fence", race, \
    "Another block can see the flag before the data. Put __threadfence() between writing the data " \
    "and setting the flag. __threadfence_block() does not reach other blocks.") \
  X(misplaced_fence, "missing_fence", race, \
    "The block has a __threadfence(), but not between this write and the flag. The order must be: " \
    "write, __syncthreads() if other threads wrote, __threadfence(), and then set the flag.") \
  X(unfenced_lock, "missing_fence", race, \
    "Both threads hold the lock in turn, but a lock alone does not order memory. Put " \
    "__threadfence() just after taking it, and again just before giving it back. " \
    "__threadfence_block() is enough only if all who use the lock are in one block.") \
  X(harmless_race, "harmless_race", bug, \
    "This race is of a kind that is allowed without --strict: a store of the value that is there " \
    "already, or a read that only decides what to try next. CUDA still leaves its outcome " \
    "undefined. A barrier between the two accesses removes it, and so does making both atomic.") \
  X(stale_read, "stale_read", race, \
    "The read-only cache does not see what the running kernel writes. Load this without __ldg, " \
    "without a texture, and through a pointer that is not const __restrict__.") \
  X(stream_race, "stream_race", race, \
    "Nothing orders these two. Put both on one stream, or give each its own memory. An event " \
    "orders them only if it is recorded after the one, and waited for before the other.") \
  X(unjoined_stream, "stream_race", bug, \
    "The caller waits for launch.stream only. Queue the work there, or make launch.stream wait " \
    "for it with an event.") \
  X(missing_wait, "missing_wait", bug, \
    "A launch or an Async call returns before its work is done. Wait for that work first, with " \
    "cudaDeviceSynchronize() or with cudaStreamSynchronize() on its stream.") \
  X(relies_on_order, "relies_on_order", bug, \
    "CUDA runs blocks, warps and lanes in any order, and atomics do not change that. What must " \
    "come first needs a barrier or an earlier launch. A block that waits for others must take " \
    "its number from an atomic counter, and not from blockIdx.") \
  X(divergent_barrier, "divergent_barrier", bug, \
    "Every thread of the block that has not returned must reach the same __syncthreads(). Move it " \
    "out of the branch or loop that only some take.") \
  X(shuffle_mask, "shuffle_mask", bug, \
    "Every lane in the mask must make this call, with the same mask, and a lane that makes it " \
    "must be in the mask.") \
  X(absent_lane, "shuffle_mask", bug, \
    "A lane that is outside the mask, or does not exist, gives garbage. Let all 32 lanes take " \
    "part, or leave out the value when its lane is absent.") \
  X(host_pointer, "host_pointer", bug, \
    "A kernel cannot use ordinary host memory. Copy the data to the device, and pass that address.") \
  X(changed_input, "changed_input", bug, \
    "Inputs are read-only. Write to the output, or to launch.scratch.") \
  X(bad_texture, "bad_texture", bug, \
    "A texture object must outlive the kernel, which runs after your function returns. Hold it by " \
    "reference: auto& kept = histeq::keep<...>(...).") \
  X(bad_surface, "bad_texture", bug, \
    "A launch only queues its kernel. Wait for the kernel before you destroy the surface object.") \
  X(endless_loop, "endless_loop", bug, \
    "Nothing that the loop's condition depends on changes. If it waits for another thread, it " \
    "must read the flag through a volatile pointer or with an atomic.") \
  X(endless_wait, "endless_loop", bug, \
    "It waits for a value that no running thread will write. A block that has not started cannot " \
    "write it either, since it needs the room that the waiting blocks hold.") \
  X(failed_assertion, "trap", bug, "An assertion in the kernel failed.") \
  X(trap, "trap", bug, \
    "A grid's sync() traps unless the kernel was started with cudaLaunchCooperativeKernel. So " \
    "does a call of __trap().") \
  X(leak, "leak", bug, \
    "Release it once its work has finished, or make it once and hold it with histeq::keep, in an " \
    "object whose destructor releases it.") \
  X(failed_call, "failed_call", clue, "A call that fails does nothing.") \
  X(library_storage, "library_storage", clue, \
    "CUB's second argument is the size of its temporary storage, and must not be left at 0. Ask " \
    "for the size first, by a call with a null pointer, or give the size that you have.") \
  X(library_not_run, "library_storage", clue, \
    "With a null pointer for its temporary storage, CUB only reports the size that it needs. Call " \
    "it again with the storage.") \
  X(outside_capture, "outside_capture", clue, \
    "That stream never joined the capture, so the work ran once and is not in the graph. Record " \
    "an event on the capturing stream, and make each other stream wait for it first.") \
  X(lost_update, "lost_update", hint, \
    "An atomic read and then an atomic write are two steps, so another thread's update between " \
    "them is lost. Use a single atomic, or a loop that repeats atomicCAS until it succeeds.") \
  X(device_pointer_on_host, "host_pointer", clue, \
    "Host code used a device pointer. Only kernels and cudaMemcpy can reach device memory.") \
  X(host_crash, "host_crash", clue, "Host code used a pointer that is null, freed or out of range.") \
  X(early_return, "early_return", hint, \
    "Some threads returned early or went round a barrier. See whether they still had work to do.") \
  X(split_shuffle, "split_shuffle", hint, \
    "A shuffle or a vote stands in a branch, so it meets another one. Move it out of the branch.")
// clang-format on
#define HISTEQ_FINDING_ENUMERATOR(id, name, weight, advice) id,
#define HISTEQ_FINDING_INFO(id, name, weight, advice) FindingInfo{name, Weight::weight, advice},

enum class FindingType : std::uint8_t { HISTEQ_FINDINGS(HISTEQ_FINDING_ENUMERATOR) };

/// What a finding means for the verdict.
enum class Weight : std::uint8_t {
  race,  ///< A bug that can also cause others.
  bug,   ///< It fails the stage even if the answer was right.
  clue,  ///< It fails nothing, but explains a failure.
  hint,  ///< The same, but right code does it too.
};

struct FindingInfo {
  std::string_view name;    ///< In verdicts and in JSON.
  Weight weight;            ///< Whether it fails a stage.
  std::string_view advice;  ///< The likely cause, and its cure.
};

/// In the order of FindingType.
inline constexpr std::array kFindingTypes{HISTEQ_FINDINGS(HISTEQ_FINDING_INFO)};

constexpr const FindingInfo& info_of(FindingType type) {
  return kFindingTypes.at(static_cast<std::size_t>(type));
}

}  // namespace histeq
