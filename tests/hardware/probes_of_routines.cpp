// What takes several instructions to try: calls, barriers and matrices. See probe_routines.cuh.
#include <fmt/format.h>

#include "tests/hardware/probes.hpp"

namespace histeq::simulator {

void add_routine_probes(std::vector<Probe>& probes) {
  const auto add = [&](const std::string& routine) {
    probes.push_back({routine, {4, Type::b64}, fmt::format("routines::{}(x, r);", routine)});
  };
  for (const char* routine :
       {"recur", "call_through_pointers", "jump_by_table", "count_printed", "add_shared_pairs",
        "meet_in_pairs", "pass_phases", "reduce_wide_tiles"})
    add(routine);
  for (const char* shape : {"16, 16, 16", "32, 8, 16", "8, 32, 16"}) {
    for (const char* types : {"half, float", "half, half", "nv_bfloat16, float", "signed char, int",
                              "unsigned char, int"}) {
      for (const char* layout : {"true", "false"})
        add(fmt::format("multiply<{}, {}, {}>", shape, types, layout));
    }
  }
  for (const char* layout : {"true", "false"}) {
    add(fmt::format("multiply<16, 16, 8, float, float, {}>", layout));
    add(fmt::format("multiply<8, 8, 4, double, double, {}>", layout));
  }
}

}  // namespace histeq::simulator
