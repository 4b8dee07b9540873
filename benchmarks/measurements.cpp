#include "benchmarks/measurements.hpp"

#include <nlohmann/json.hpp>
#include <set>

#include "common/base/errors.hpp"
#include "common/base/text.hpp"

namespace histeq {
namespace {

using SortedJson = nlohmann::json;
constexpr std::uintmax_t kMostBytes = std::uintmax_t{512} << 20;
constexpr double kLargestNumber = 1e18;

const SortedJson& member(const SortedJson& object, const char* key) {
  if (!object.is_object()) throw InputError("it is not an object");
  if (!object.contains(key)) throw InputError("it has no '{}'", key);
  return object[key];
}

std::string text_of(const SortedJson& object, const char* key) {
  const SortedJson& value = member(object, key);
  if (!value.is_string()) throw InputError("its '{}' is not a text", key);
  return value;
}

double number_of(const SortedJson& object, const char* key) {
  const SortedJson& value = member(object, key);
  if (!value.is_number()) throw InputError("its '{}' is not a number", key);
  if (value < 0 || value > kLargestNumber) throw InputError("its '{}' is out of range", key);
  return value;
}

Measurement named(std::string name) {
  if (name.ends_with("/manual_time")) name.erase(std::min(name.rfind("/iterations:"), name.size()));
  std::vector<std::string> parts(1);
  for (const char c : name) c == '/' ? void(parts.emplace_back()) : parts.back().push_back(c);
  if (parts.size() < 4) throw InputError("its name is not SUBJECT/SCENE/WxH");
  Measurement entry{name, parts[0] + "/" + parts[1], parts[2], parse_size(parts[3])};
  for (const std::string& part : std::span(parts).subspan(4)) {
    if (const auto block = parse_number<unsigned>(part)) {
      entry.block = *block;
    } else if (part.starts_with("frames:")) {
      entry.frames = parse_number<unsigned>(part.substr(part.find(':') + 1)).value_or(0);
      if (entry.frames == 0) throw InputError("its number of frames is not positive");
    } else {
      entry.variant += (entry.variant.empty() ? "" : "/") + part;
    }
  }
  return entry;
}

Measurement timed_entry(const SortedJson& json) {
  Measurement entry = named(text_of(json, "name"));
  if (json.contains("error_message")) {
    entry.error = text_of(json, "error_message");
    return entry;
  }
  if (text_of(json, "time_unit") != "us") throw InputError("its 'time_unit' is not us");
  entry.clock = text_of(json, "label");
  entry.median = number_of(json, "real_time");
  entry.p25 = number_of(json, "p25");
  entry.p75 = number_of(json, "p75");
  entry.samples = static_cast<unsigned>(std::min(number_of(json, "samples"), 1e9));
  if (json.contains("bytes_per_second"))
    entry.bytes_per_second = number_of(json, "bytes_per_second");
  // Each of the three was rounded to a nanosecond by itself.
  if (entry.median < entry.p25 - 0.002 || entry.median > entry.p75 + 0.002) {
    throw InputError("its median, {}, is not between its quartiles, {} and {}", entry.median,
                     entry.p25, entry.p75);
  }
  return entry;
}

Measurement simulated_entry(const SortedJson& json) {
  Measurement entry = named(text_of(json, "name"));
  entry.error = text_of(json, "error");
  const SortedJson& counts = member(json, "counts");
  if (!counts.is_object()) throw InputError("its 'counts' is not an object");
  for (const auto& count : counts.items())
    entry.counts[count.key()] = static_cast<std::uint64_t>(number_of(counts, count.key().c_str()));
  return entry;
}

template <class Read>
void for_each_in(const SortedJson& file, const char* list, Read read) {
  if (!file.contains(list) || !file[list].is_array())
    throw InputError("is damaged: it has no list '{}'", list);
  std::size_t number = 0;
  for (const SortedJson& json : file[list]) {
    ++number;
    try {
      read(json);
    } catch (const InputError& error) {
      const bool has_name = json.contains("name") && json["name"].is_string();
      throw InputError("is damaged at entry {} of '{}'{}: {}", number, list,
                       has_name ? " (" + json["name"].dump().substr(0, 120) + ")" : "",
                       error.what());
    }
  }
}

// Format 1 has one entry a trial, with the median as its time. Format 2 has Google Benchmark's
// repetitions and aggregates, which are brought to that form. One repetition has no aggregates.
SortedJson summed_up(const SortedJson& file) {
  SortedJson trials = SortedJson::array();
  std::map<std::string, std::size_t> places;
  for_each_in(file, "benchmarks", [&](const SortedJson& entry) {
    const auto [place, is_new] = places.emplace(text_of(entry, "run_name"), trials.size());
    if (is_new) trials.push_back({{"name", place->first}});
    SortedJson& trial = trials[place->second];
    const std::string statistic =
        entry.contains("aggregate_name") ? text_of(entry, "aggregate_name") : "";
    const bool is_alone = statistic.empty() && number_of(entry, "repetitions") <= 1;
    for (const char* quartile : {"p25", "p75"}) {
      if (is_alone || statistic == quartile) trial[quartile] = number_of(entry, "real_time");
    }
    if (!is_alone && statistic != "median") return;
    if (trial.contains("samples")) throw InputError("an earlier entry has the same name");
    trial["samples"] = number_of(entry, "repetitions");
    for (const char* key :
         {"real_time", "time_unit", "label", "bytes_per_second", "error_message"}) {
      if (entry.contains(key)) trial[key] = entry[key];
    }
  });
  return {{"benchmarks", std::move(trials)}};
}

SortedJson parse_json(std::string_view text) {
  if (text.find_first_not_of(" \t\r\n") == std::string_view::npos) throw InputError("is empty");
  if (text.find('\0') != std::string_view::npos)
    throw InputError("is binary or UTF-16, and a results file is JSON in UTF-8");
  if (text.starts_with("subject,")) throw InputError("is the CSV: name the .json file beside it");
  try {
    return SortedJson::parse(text);
  } catch (const SortedJson::exception& error) {
    const std::string_view cause = error.what();
    const auto* syntax = dynamic_cast<const SortedJson::parse_error*>(&error);
    throw InputError("is {}: {:.300}",
                     syntax != nullptr && syntax->byte > text.size() ? "cut short" : "not JSON",
                     cause.substr(cause.find("] ") + 2));
  }
}

std::map<std::string, std::string> context_of(const SortedJson& file) {
  if (!file.contains("context") || !file["context"].contains("histeq_format")) {
    throw InputError("was not written by `histeq bench`: {}",
                     file.contains("benchmarks") ? "its context has no 'histeq_format'"
                                                 : "it has no 'context' and no 'benchmarks'");
  }
  const SortedJson& format = file["context"]["histeq_format"];
  if (!format.is_number() || format < 1)
    throw InputError("is damaged: its 'histeq_format' is not a positive number");
  if (format != 1 && format != kResultsFormat) {
    throw InputError("has format {}, and this kit reads up to format {}: update the kit",
                     format.dump(), kResultsFormat);
  }
  std::map<std::string, std::string> context;
  for (const auto& item : file["context"].items()) {
    if (item.value().is_string()) context[item.key()] = item.value().get<std::string>();
    if (item.value().is_number())
      context[item.key()] = fmt::format("{}", item.value().get<double>());
  }
  const auto seed = context.find("seed");
  if (seed == context.end() || !parse_number<unsigned>(seed->second))
    throw InputError("is damaged: its context has no whole number for 'seed'");
  if (!file["context"].contains("gpu") || !file["context"]["gpu"].is_string())
    throw InputError("is damaged: its context has no text for 'gpu'");
  return context;
}

}  // namespace

std::string Measurements::fact(const std::string& key) const {
  const auto found = context.find(key);
  return found == context.end() ? "" : found->second;
}

std::string read_results_text(const fs::path& path) {
  if (fs::is_regular_file(path) && fs::file_size(path) > kMostBytes)
    throw InputError("{} is over {} MiB, which no results file is", display(path),
                     kMostBytes >> 20);
  return read_file(path);
}

Measurements parse_measurements(std::string_view json, const std::string& origin) try {
  const SortedJson file = parse_json(json);
  Measurements read{context_of(file)};
  std::set<std::string> names;
  const auto add = [&](Measurement entry) {
    if (!names.insert(entry.name).second) throw InputError("an earlier entry has the same name");
    read.entries.push_back(std::move(entry));
  };
  const SortedJson summed = read.fact("histeq_format") == "1" ? SortedJson() : summed_up(file);
  for_each_in(summed.is_null() ? file : summed, "benchmarks",
              [&](const SortedJson& entry) { add(timed_entry(entry)); });
  for_each_in(file, "simulated", [&](const SortedJson& entry) { add(simulated_entry(entry)); });
  for_each_in(file, "break_even", [&](const SortedJson& entry) {
    auto& frames = read.frames_to_repay[text_of(entry, "subject")];
    if (!member(entry, "frames").is_null())
      frames = static_cast<std::uint64_t>(number_of(entry, "frames"));
  });
  return read;
} catch (const InputError& error) {
  throw InputError("{} {}", origin, error.what());
}

std::string to_csv(const Measurements& measurements) {
  std::set<std::string> counts;
  for (const Measurement& entry : measurements.entries) {
    for (const auto& [name, count] : entry.counts) counts.insert(name);
  }
  const auto plain = [](const std::string& word) {
    const bool is_plain = word.find_first_not_of("abcdefghijklmnopqrstuvwxyz_") == word.npos;
    return is_plain ? word : csv_text(word);
  };
  std::string csv =
      "subject,scene,width,height,block,whole,frames,clock,median_us,p25_us,p75_us,samples,gb_per_"
      "s,error";
  for (const std::string& name : counts) csv += "," + plain(name);
  for (const Measurement& entry : measurements.entries) {
    csv += fmt::format("\n{},{},{},{},{},{:d},{},{},", csv_text(entry.subject),
                       csv_text(entry.scene), entry.size.width, entry.size.height, entry.block,
                       entry.variant == "whole", entry.frames, plain(entry.clock));
    csv += entry.timed() ? fmt::format("{:.3f},{:.3f},{:.3f},{},{:.3f},", entry.median, entry.p25,
                                       entry.p75, entry.samples, entry.bytes_per_second / 1e9)
                         : ",,,,,";
    csv += csv_text(entry.error);
    for (const std::string& name : counts)
      csv += entry.counts.empty() ? "," : fmt::format(",{}", count_of(entry.counts, name));
  }
  return csv + "\n";
}

}  // namespace histeq
