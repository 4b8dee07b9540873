/// @file
/// What `bench` times for a kind: a list of scenarios, each with its clock.
#pragma once

#include <functional>
#include <optional>

#include "common/kind/case.hpp"

namespace histeq {

struct Kind;

inline constexpr Size kHeadlineSize{3840, 2160};

/// What a time covers. Times from different clocks are never mixed.
enum class Clock : std::uint8_t { cpu, device, host_to_host, cold_start };

/// When all of a stage's block sizes are timed. Otherwise only its usual one is.
enum class Blocks : std::uint8_t {
  unnamed,      ///< Never, and the benchmark's name has no block size.
  usual,        ///< Never.
  if_full,      ///< With `--full`.
  at_headline,  ///< Also at the headline size, and on the user's images.
  widely,       ///< Also on photographs up to that size, and at the user's sizes.
};

/// The inputs that are timed, unless the user chooses others.
struct Timing {
  std::vector<Case> shapes = {};  ///< Sizes, with `repeat` and parameters. Empty for the usual 11.
  unsigned repeat = 1;            ///< At a size that the user chose.
  std::size_t most_pixels = std::size_t{1} << 29;  ///< There, `repeat` is cut to stay within this.
  /// The first goes through all shapes, and the others are taken at the headline size.
  std::vector<std::string> scenes = {"photo", "noise", "flat"};
  bool every_scene_and_size = false;  ///< Every scene goes through all shapes.
  Size counted_size = {};             ///< For the simulator, if not that of the profile case.
};

/// What runs one step of a job: a stage of the course, or a given file.
struct Program {
  std::string kind;    ///< The kind whose function it defines. Empty if it has its own entry.
  fs::path file = {};  ///< Empty for a stage.
  unsigned block_size = 256;  ///< For a file.
  /// The toolkit's libraries that the file links. Where they are not installed, it is left out.
  std::vector<std::string> libraries = {};
};

/// Work that is warmed up, and can be timed again and again.
struct Repeatable {
  unsigned count = 0;  ///< How many runs suit its length.
  /// Microseconds for one run. With `true`, its output is verified. @throws InputError if it fails.
  std::function<double(bool is_last)> time_once = {};
};

/// Microseconds that `work` takes, by the wall clock.
double microseconds_of(const std::function<void()>& work);

/// A table that sets several scenarios of one input side by side.
struct Comparison {
  struct Cell {
    std::string column;    ///< Its heading.
    std::string row = {};  ///< Empty for the row at hand.
  };
  /// A column of times, or of ratios.
  struct Column {
    std::string heading;          ///< As scenarios name it.
    std::vector<Cell> over = {};  ///< For a ratio: the numerator is the first that has a time.
    Cell under = {};              ///< For a ratio: the denominator.
  };
  std::vector<Column> columns;           ///< Those that stay empty are left out.
  std::vector<std::string> rows = {};    ///< Their order, if not that of the measurements.
  std::vector<std::string> counts = {};  ///< The simulator's that are shown, if not the usual ones.
  std::string note = {};                 ///< Printed below the tables.
};

/// One way of running a kind's work that `bench` times.
struct Scenario {
  /// The start of its name. `{lab}` and `{stage}` stand for those of the stage that is measured.
  std::string subject;
  Clock clock = Clock::cpu;            ///< What its time covers.
  Job (*make)(const Case&) = nullptr;  ///< Makes its job.
  std::vector<Program> programs = {};  ///< One for each step, or one for all. None on the CPU.
  Blocks blocks = Blocks::unnamed;     ///< Which block sizes its stage runs at.
  bool is_counted = false;             ///< With no GPU, it runs in the simulator.

  /// If set, turns what `make` made into the job that runs. Scenarios can so share a costly job.
  std::function<Job(const Case&, const Job&)> adapt = {};
  /// On the CPU: warms up the code that is timed. @throws InputError.
  std::function<Repeatable(const Case&, const Job&)> time_on_cpu = {};

  /// If set, it is the whole that several kinds make in a row, and stands beside this kind's
  /// baselines. Its name ends in `/whole`.
  std::string whole_of = {};
  std::vector<std::string> needs = {};  ///< It runs only if stages of all these kinds are chosen.
  bool only_if_full = false;            ///< It runs only with `--full`.
  bool only_last_stage = false;         ///< Without `--full`, only the kind's last stage runs it.

  std::optional<Case> only_input = {};  ///< In place of the inputs of the kind's Timing.
  unsigned repeat_factor = 1;           ///< Multiplies the `repeat` of inputs that are timed.
  std::string scene_label = {};  ///< Stands in its name for the usual scene, or after another.

  const Comparison* table = nullptr;  ///< The table that shows it, if not the usual ones.
  std::string column = {};            ///< Its column there.
  std::string row = {};               ///< Its row there, if not its subject.

  /// Whether a stage of the course is among its programs. If not, it is a baseline.
  [[nodiscard]] bool runs_a_stage() const;
};

/// The least that some work can take: its bytes are moved, and nothing is done to them.
struct Floor {
  const char* name;          ///< It is measured as `floor/NAME`.
  const char* file;          ///< Its stem in benchmarks/floors/.
  Job (*make)(const Case&);  ///< Makes its job.
  const char* kind = "";     ///< As Program::kind. A floor that has one runs from host to host.
};

/// The job of a floor that copies these bytes.
Job copy_job(const SharedBytes& bytes);

extern const Floor kLaunchFloor;  ///< An empty kernel.
extern const Floor kReadFloor;    ///< Reads one byte per pixel.
extern const Floor kCopyFloor;    ///< Copies one byte per pixel.

Scenario stage_scenario(const Kind& kind);

/// `peer/cpu_KIND`: the plain reference on one core.
Scenario cpu_scenario(const Kind& kind);

/// `peer/tuned_KIND`: the tuned CPU code, for a kind that has it.
Scenario tuned_scenario(const Kind& kind);

Scenario floor_scenario(const Floor& floor);

/// Each `peers/KIND/NAME.cu` under benchmarks/, or under the lab that defines the kind.
std::vector<fs::path> peer_files(const Kind& kind);

/// `peer/NAME` for each of those.
std::vector<Scenario> peer_scenarios(const Kind& kind);

/// Stages of `steps` in a row, on a job that has a step for each. Together they do `whole_of`.
Scenario whole_scenario(std::span<const std::string_view> steps, const char* whole_of,
                        Job (*make)(const Case&));

/// The stage alone, the CPU code, an empty kernel, the kind's floor, and its peers.
std::vector<Scenario> usual_scenarios(const Kind& kind);

}  // namespace histeq
