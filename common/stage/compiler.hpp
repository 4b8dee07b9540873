/// @file
/// Compiles one stage file on its own, and remembers the result.
#pragma once

#include <set>

#include "common/base/files.hpp"

namespace histeq {

class Sandbox;

/// What to compile for: nvcc's flags for a GPU, or for the simulator.
struct Target {
  std::vector<std::string> flags;  ///< The `-gencode` flags, and their like.

  /// Plain PTX that the simulator can read.
  static Target simulator();
  /// The GPU that is present, as in 90; or what `CUDAARCHS` names, if it is set.
  static Target gpu(int architecture);
  /// Only to learn whether the device code compiles for one GPU, whatever `CUDAARCHS` says. No
  /// worker can load the result. For a GPU that nvcc does not know, it takes the nearest.
  static Target only_for(int architecture);
  /// This one's machine code beside the simulator's PTX, which is quicker than compiling twice.
  [[nodiscard]] Target with_simulator() const;
};

inline constexpr std::size_t kMostSourceBytes = std::size_t{1} << 20;

/// What is said of a source file with a NUL byte, after its name.
inline constexpr const char* kNotUtf8 = "is not UTF-8 text; it may have been saved as UTF-16";

/// What a text includes with quotes, as it is spelt there.
std::vector<std::string> quoted_includes(std::string_view text);

/// `source`, if it exists, and all that it includes with quotes.
std::set<fs::path> source_files(const fs::path& source);

/// A number that changes when the contents of any of those do.
std::size_t source_fingerprint(const fs::path& source);

struct Compiled {
  fs::path module;       ///< A shared object for a worker; empty if compiling failed.
  std::string messages;  ///< The compiler's errors or warnings.
};

/// Compiles `source`, unless it and all that it includes with quotes are as they were last time.
///
/// @param source the `.cu` file. Warnings are errors only for the kit's own files.
/// @param function the kind whose function the module's histeq::Entry calls; empty for a module
/// with none.
/// @param target what to compile for.
/// @throws InputError if `source` cannot be read.
Compiled compile(const fs::path& source, const std::string& function, const Target& target);

/// Compiles a stranger's `source`, a path within `folder`, with a view of that folder alone. The
/// module lies there too, until the next call.
Compiled compile_in(const Sandbox& sandbox, const fs::path& folder, const fs::path& source,
                    const std::string& function, const Target& target);

/// Compiles a lab's kind, which is host code for the running program to load, unless that and the
/// file are as they were last time.
Compiled compile_for_runner(const fs::path& source);

/// The module of one of the kit's own files. @throws KitError if it does not compile.
fs::path compile_own(const fs::path& source, const std::string& function, const Target& target);

}  // namespace histeq
