#include "benchmarks/machine.hpp"

#include "common/base/kit.hpp"

namespace histeq {

Machine Machine::best() {
  const Device gpu = find_gpu();
  if (!gpu.problem.empty()) return {.gpu = gpu};
  return {Backend::gpu, Target::gpu(gpu.architecture), gpu};
}

fs::path compile_helper(const Kind& kind, const Target& target) {
  return kind.helper == nullptr ? fs::path() : compile_own(kit::home() / kind.helper, "", target);
}

Job with_parts(Job job, const std::vector<Part>& parts) {
  for (std::size_t i = 0; i < job.steps.size(); ++i) {
    const Part& part = parts.at(parts.size() == 1 ? 0 : i);
    job.steps[i].module = part.module;
    job.steps[i].helper = part.helper;
    job.steps[i].block_size = part.block_size;
  }
  return job;
}

}  // namespace histeq
