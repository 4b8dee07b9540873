// Makes the pixels and the job for a call of the library.
#pragma once

#include "common/image/scenes.hpp"
#include "common/stage/job.hpp"
#include "tests/library/call.hpp"

namespace histeq {

// `call` with both views at `x` in rows that are `spare` pixels wider than they are.
Call placed(Call call, unsigned in_x = 0, unsigned out_x = 0, unsigned spare = 0);

// Packed rows for a call, from a scene, and what the plain CPU code makes of them.
Bytes content_for(const Call& call, const std::string& scene, std::uint32_t seed = kDefaultSeed);
Bytes answer_for(const Call& call, const Bytes& pixels);

// The bytes from a buffer's start to the end of a view in it.
std::size_t end_of(const Call& call, const Placement& view);

// `canvas` with packed `pixels` in a view.
Bytes painted(Bytes canvas, const Call& call, const Placement& view, const Bytes& pixels);

// For caller.cu, compiled as `module`. The canvas starts as `before`, and should end as `after`.
Job job_for(const Call& call, const std::string& module, Bytes source, Bytes before, Bytes after);

}  // namespace histeq
