// Start from your launch_shape.cu. Allocate, pin and upload the map once a session.
//
// The task is in README.md, beside this file. Check it with: ./histeq check 11/resident
#include <histeq/lab.cuh>

void composite(const histeq::Rgba* frames, std::size_t frame_pixels, unsigned frame_count,
               const histeq::MapEntry* map, std::size_t map_entries, histeq::Rgba* panoramas,
               std::size_t panorama_pixels, histeq::Launch launch) {
  histeq::not_started();  // Delete this line when you begin.
}
