// CUB refuses too little storage without calling the runtime, so the lab header passes that on.
#include "common/simulator/runtime/runtime.hpp"

using namespace histeq;
using namespace histeq::simulator;

/// Told the result of each step that CUB checks, and that step's source text.
extern "C" void histeq_note_cub_step(cudaError_t result, const char* step) {
  const std::string_view text = step;
  if (text.find("AliasTemporaries") == std::string_view::npos &&
      text.find("alias_temporaries") == std::string_view::npos)
    return;
  Runtime& state = runtime();
  const std::scoped_lock lock(state.mutex);
  // The next launch of a library's kernel takes back the first of these.
  state.device.world.findings.add(
      {result == cudaSuccess ? FindingType::library_not_run : FindingType::library_storage,
       state.here(),
       {},
       result == cudaSuccess
           ? "this call of CUB launches nothing, and no later one does."
           : "this call of CUB fails with cudaErrorInvalidValue, and launches nothing: the size "
             "of its temporary storage is too small."});
  if (result != cudaSuccess) state.on_failure();
}
