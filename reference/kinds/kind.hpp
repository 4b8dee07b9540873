/// @file
/// All that differs between kinds of stage, stated once for every command.
#pragma once

#include <array>

#include "reference/kinds/case.hpp"

namespace histeq {

/// The size at which stages are compared.
inline constexpr Size kHeadlineSize{3840, 2160};

/// How many frames a call moves, where their number is not what is swept.
inline constexpr unsigned kUsualFrames = 32;

/// Which of a kind's cases are wanted.
struct Coverage {
  unsigned block_size = 0;  ///< Sizes are chosen around it.
  bool thorough = false;    ///< Add every alignment and scene, which one block size is enough for.
  bool large = false;       ///< Add cases that only a real GPU runs in good time.
};

/// A library's version of a kind, measured as `peer/NAME`.
struct Peer {
  const char* name;  ///< Also the stem of its file in benchmarks/peers/, which defines the kind.
  /// The toolkit's libraries that it links. Where they are not installed, it is left out.
  std::vector<std::string> libraries = {};
};

/// How `bench` sweeps a kind that works on images.
struct Timing {
  /// Sizes, each with its `repeat`. Empty for the usual eleven sizes.
  std::vector<Case> shapes = {};
  /// The `repeat` at a size that the user chose.
  unsigned repeat = 1;
  /// How many scenes are timed: `photo`, then `noise`, then `flat`.
  unsigned scenes = 3;
  /// Whether every scene goes through every size, and not the first alone.
  bool every_scene_and_size = false;
  /// Floors that are shown beside the kind's own.
  std::vector<std::string> other_floors = {};
};

/// A contract that stages share.
struct Kind {
  /// As in `lab.toml`; also the function that a stage defines.
  const char* name;
  /// What its input is counted in.
  const char* items;
  /// The buffers and the call for a case, with the reference's answer. @throws InputError.
  Job (*make)(const Case&);
  /// Inputs that expose its bugs.
  std::vector<Case> (*cases)(Coverage);
  /// The input on which techniques are counted.
  Case profile_case;
  /// Inputs that only grids of the right size get through, smallest first. The simulator samples a
  /// few blocks of the last, and runs one in full if those suggest a fault.
  std::vector<Case> large_cases;
  /// The sizes that it is timed at, if it does not work on an image.
  std::vector<Size> own_sizes;
  /// Runs the reference on a job's inputs, for timing it.
  void (*run_reference)(const Job&, Bytes& out);
  /// The name of the Floor that moves its bytes and does nothing else.
  const char* floor;
  /// A sentence on the likely cause of a wrong output, or an empty one.
  std::string (*diagnose)(const Job&, std::span<const std::uint8_t> actual, std::uint8_t poison);
  /// The kit's own stage that it is lent, from the root, or null.
  const char* helper = nullptr;
  /// As `run_reference`, by the tuned CPU code; or null.
  void (*run_tuned)(const Job&, Bytes& out) = nullptr;
  /// What it is measured against on a GPU.
  std::vector<Peer> peers = {};
  /// See Timing.
  Timing timing = {};
  /// Whether its stages take and give host memory, though they are lent nothing.
  bool on_host = false;

  /// Whether its stages move frames from host to host.
  [[nodiscard]] bool moves_frames() const { return helper != nullptr || on_host; }
};

/// @throws InputError listing the kinds that there are.
const Kind& find_kind(std::string_view name);

/// The least that some work can take, measured as `floor/NAME`.
struct Floor {
  const char* name;          ///< As a Kind gives it.
  const char* file;          ///< Its stem in benchmarks/floors/.
  const char* kind;          ///< Whose function that file defines.
  Job (*make)(const Case&);  ///< Its job.
};

/// @throws KitError if there is none of that name.
const Floor& find_floor(std::string_view name);

/// Kinds that make a whole when they run in a row.
struct Pipeline {
  std::vector<std::string_view> steps;  ///< Their names, in order.
  const char* kind;                     ///< The one whose yardsticks the whole is measured beside.
  Job (*make)(const Case&);             ///< A job with a step for each.
};

/// The one that a kind is a step of, or null.
const Pipeline* find_pipeline(std::string_view kind);

/// The bytes of a job's inputs and outputs: what must move at least once.
std::size_t bytes_moved(const Job& job);

/// The job of the kind `gray`, for given rows. @throws InputError.
Job make_gray_job(Size size, SharedBytes rgb, std::size_t rgb_pitch, std::size_t out_pitch);

/// The kinds that make an equalizer, in the order they run.
inline constexpr std::array<std::string_view, 4> kPipelineKinds{"histogram", "cdf", "table",
                                                                "apply"};

/// A whole equalizer with one step for each of kPipelineKinds. The steps name no module yet.
Job make_pipeline(const Case& input);

}  // namespace histeq
