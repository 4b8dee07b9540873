

#include <algorithm>

#include "benchmarks/plan.hpp"
#include "common/base/errors.hpp"
#include "common/base/terminal.hpp"
#include "common/base/text.hpp"
#include "reference/edges/kinds.hpp"
#include "reference/edges/overlay.hpp"
#include "reference/pictures/plain.hpp"
#include "runner/check/student_record.hpp"
#include "runner/commands/images.hpp"

namespace histeq {
namespace {

void check_output(const EdgesCommand& command) {
  if (command.output.empty()) return;
  if (lower_case(fs::path(command.output).extension()) != ".png")
    throw InputError("-o must name a .png file");
  std::error_code missing;
  if (fs::equivalent(command.image, fs::weakly_canonical(command.output), missing))
    throw InputError("{} is the input: name another output", command.output);
}

// A file is replaced only when the user names it.
fs::path save_overlay(const EdgesCommand& command, Image overlay) {
  const std::string file = encode_image("edges.png", std::move(overlay));
  const auto save = [&](const fs::path& path) { save_file(path, file); };
  if (command.output.empty()) return write_under_new_name("edges", {".png"}, save);
  save(command.output);
  return command.output;
}

// Alpha is dropped. 16 bits become gray, stretched as for the labs, since few files fill them.
Image read_rgb(const std::string& file) {
  const Size usual{1280, 720};
  Image image = file.empty() ? Image{usual, 1, 1, make_scene("shapes", usual, kDefaultSeed)}
                             : read_first_frame(file);
  const Size size = image.size;
  require_short_sides(size);
  image.metadata.exif.clear();  // A drawing to hand in need not say where it was taken.
  if (image.bytes_per_sample == 2) image = {size, 1, 1, reference::lab_pixels(std::move(image))};
  if (image.channels == 3) return image;
  Image rgb{size, 3, 1, Bytes(3 * size.pixels()), image.metadata};
  for (std::size_t i = 0; i < rgb.bytes.size(); ++i)
    rgb.bytes[i] = image.bytes[i / 3 * image.channels + (image.channels < 3 ? 0 : i % 3)];
  return rgb;
}

Search search_for(const EdgesCommand& command, Size size) {
  Search search = Search::usual(size);
  search.line_threshold = command.votes.value_or(search.line_threshold);
  // A user's circles may well be larger than the labs'. The time grows with the greatest.
  search.most_radius = std::clamp(std::min(size.width, size.height) / 3, search.most_radius, 256U);
  if (command.radii.empty()) return search;
  const auto [least, most] = std::ranges::minmax(command.radii);
  return {search.line_threshold, least, most};
}

// The worker compares each stage's output with the reference's, so either may be drawn.
std::string run_stages(const std::vector<Job>& chain, Size size, bool solutions) {
  const Machine machine = Machine::best();
  if (!machine.on_gpu() && size.pixels() > kMostSimulatedPixels)
    throw InputError("with no GPU, stages take up to 3840x2160 pixels; the CPU takes more");
  const std::vector<Stage> all = select_stages(read_course(), "");
  Worker worker({machine.backend, Seconds(600)});
  std::string log = machine.where() + ", by:\n";
  bool ran_any = false;
  for (std::size_t link = 0; link < chain.size(); ++link) {
    const auto stage = std::ranges::find_if(all, [&](const Stage& other) {
      return other.kind == kChainKinds.at(link) && (solutions || passes(other, machine));
    });
    log += fmt::format("  {:<14} {}\n", kChainKinds.at(link),
                       stage != all.end() ? stage->id() : "the CPU reference");
    if (stage == all.end()) continue;
    const Part part{compile_own(stage->file(solutions), stage->kind, machine.target), stage->block};
    const Outcome outcome = worker.call(with_parts(chain[link], {part}));
    if (!outcome.clean())
      throw KitError("{} fails on this image: {}", stage->id(), outcome.describe());
    ran_any = true;
  }
  if (!ran_any)
    throw InputError("--mine needs a stage of lab {} that passes",
                     stages_of_kind(read_course(), kChainKinds.back()).front().lab_number());
  return log;
}

std::string counted(std::size_t count, const char* noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

}  // namespace

int run_edges(const EdgesCommand& command) {
  check_output(command);
  Image image = read_rgb(command.image);
  const Size size = image.size;
  const Search search = search_for(command, size);
  const std::vector<Job> chain = make_chain(size, share(image.bytes), search);
  const std::string where = command.mine || command.solutions
                                ? run_stages(chain, size, command.solutions)
                                : "on the CPU.\n";

  const auto found = [&](std::size_t link) -> const Bytes& {
    return *chain[link].buffers.back().data;
  };
  const std::vector<Line> lines =
      distinct_lines(listed_in<Line>(found(kLinesLink)), size, command.lines);
  const std::vector<Circle> circles = listed_in<Circle>(found(kCirclesLink));
  const fs::path output =
      save_overlay(command, draw_overlay(std::move(image), found(kCannyLink), lines, circles));
  fmt::print(
      "Wrote {}, with\n  {} in yellow,\n  {} of more than {} votes in red, and\n  {} of radius {} "
      "to {} in cyan,\nfound {}",
      display(output),
      counted(std::ranges::count(found(kCannyLink), reference::kEdge), "edge pixel"),
      counted(lines.size(), "line"), search.line_threshold, counted(circles.size(), "circle"),
      search.least_radius, search.most_radius, where);
  return 0;
}

}  // namespace histeq
