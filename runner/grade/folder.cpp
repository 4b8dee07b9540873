#include "runner/grade/folder.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <random>

#include "common/base/errors.hpp"
#include "common/base/text.hpp"

namespace histeq::grade {

using SortedJson = nlohmann::json;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Submission, stage, files, key, hand_in)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Judgement, status, answers_right, technique_right, mistake,
                                   feedback, ordinary_right)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Speed, ratio, microseconds, solution_microseconds, pairs, gpu)

namespace {

constexpr int kFormat = 1;
constexpr const char* kIdentity = "state/grading.json";

void write_json(const fs::path& file, const SortedJson& value) {
  write_file(file, json_text(value, 1) + "\n");
}

template <class Part>
void read_part(const SortedJson& record, const char* name, std::optional<Part>& part) {
  if (record.contains(name)) part = record[name].get<Part>();
}

bool holds_files(const fs::path& folder) {
  return std::ranges::any_of(
      fs::recursive_directory_iterator(folder), [](const fs::directory_entry& entry) {
        return !entry.is_directory() && !entry.path().filename().string().starts_with('.');
      });
}

}  // namespace

std::uint64_t random_seed() {
  std::random_device source;
  return std::uniform_int_distribution<std::uint64_t>()(source);
}

GradingFolder::GradingFolder(const fs::path& path)
    : path_(fs::weakly_canonical(fs::absolute(path))) {
  try {
    const SortedJson identity = SortedJson::parse(read_file(path_ / kIdentity));
    if (identity.at("format") != kFormat)
      throw InputError("{} is from a later release of histeq", display(path));
    lab_ = identity.at("lab");
    seed_ = identity.at("seed");
  } catch (const SortedJson::exception& error) {
    throw InputError("{} is damaged: {}", display(path / kIdentity), error.what());
  }
}

bool GradingFolder::is_begun(const fs::path& path) { return fs::exists(path / kIdentity); }

GradingFolder GradingFolder::open(const fs::path& path, const std::string& lab,
                                  std::optional<std::uint64_t> seed) {
  if (!is_begun(path)) {
    if (fs::exists(path) && (!fs::is_directory(path) || holds_files(path)))
      throw InputError("{} holds other files: give -o a new or empty folder", display(path));
    if (fs::create_directories(path)) fs::permissions(path, fs::perms::owner_all);
    fs::create_directory(path / "state");
    fs::permissions(path / "state", fs::perms::owner_all);
    write_json(path / kIdentity,
               {{"format", kFormat}, {"lab", lab}, {"seed", seed ? *seed : random_seed()}});
  }
  GradingFolder folder(path);
  if (folder.lab() != lab)
    throw InputError("{} holds the grades of {}: give -o another folder", display(path),
                     folder.lab());
  if (seed && *seed != folder.seed())
    throw InputError("{} was graded with another seed: leave out --seed, or give -o another folder",
                     display(path));
  return folder;
}

std::string GradingFolder::keep(const std::string& contents) const {
  std::string name = digest(contents);
  const fs::path file = state() / "files" / name;
  if (!fs::exists(file) || read_file(file) != contents) write_file(file, contents);
  return name;
}

std::string GradingFolder::kept(const std::string& name) const {
  return read_file(state() / "files" / name);
}

Examination GradingFolder::load(const Submission& submission) const {
  const fs::path file = state() / "examined" / (submission.key + ".json");
  Examination examination;
  if (!fs::exists(file)) return examination;
  try {
    const SortedJson record = SortedJson::parse(read_file(file));
    read_part(record, "simulated", examination.simulated);
    read_part(record, "on_gpu", examination.on_gpu);
    read_part(record, "speed", examination.speed);
    examination.fault = record.at("fault");
    examination.failed_when_timed = record.at("failed_when_timed");
  } catch (const SortedJson::exception&) {
    return {};  // Cut short by a power failure, say. It is examined again.
  }
  return examination;
}

void GradingFolder::save(const Submission& submission, const Examination& examination) const {
  SortedJson record{{"fault", examination.fault},
                    {"failed_when_timed", examination.failed_when_timed}};
  if (examination.simulated) record["simulated"] = *examination.simulated;
  if (examination.on_gpu) record["on_gpu"] = *examination.on_gpu;
  if (examination.speed) record["speed"] = *examination.speed;
  write_json(state() / "examined" / (submission.key + ".json"), record);
}

fs::path GradingFolder::module(const Submission& submission, int architecture) const {
  return state() / "modules" / fmt::format("{}-sm_{}.so", submission.key, architecture);
}

void GradingFolder::save_submissions(const std::vector<Submission>& submissions) const {
  write_json(state() / "pieces.json", submissions);
}

std::vector<Submission> GradingFolder::load_submissions() const {
  return SortedJson::parse(read_file(state() / "pieces.json"));
}

OutputFolder GradingFolder::results() const {
  OutputFolder results(path_, "state/generated", "-edited");
  // An older folder has an empty file here for each version, in place of that list.
  const fs::path older_notes = state() / "published";
  if (!fs::exists(older_notes)) return results;
  for (const fs::path& file : fs::recursive_directory_iterator(path_)) {
    if (is_within(file, state()) || !fs::is_regular_file(file)) continue;
    const std::string name = file.lexically_relative(path_);
    const std::string contents = read_file(file);
    if (fs::exists(older_notes / digest(name + contents))) results.note(name, contents);
  }
  fs::remove_all(older_notes);
  return results;
}

}  // namespace histeq::grade
