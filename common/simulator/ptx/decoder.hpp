/// @file
/// From a function's syntax to a Kernel.
#pragma once

#include <functional>

#include "common/simulator/program.hpp"
#include "common/simulator/ptx/syntax.hpp"

namespace histeq::simulator {

// Gives the address of a module's global or constant variable.
using AddressOf = std::function<std::uint64_t(const ptx::Variable&)>;

// Calls are inlined, unless they recur. What cannot be decoded is reported only if a thread gets
// there.
Kernel decode(const ptx::Module& module, const ptx::Function& entry, const AddressOf& address_of);

// Orders the basic blocks, finds the loops, and sees what each loaded value is used for.
void analyse(Kernel& kernel);

// `local` for _ZZ12count_levelsPKhmPjE5local; `count_levels` for the kernel itself.
std::string plain_name(const std::string& symbol);

}  // namespace histeq::simulator
