/// @file
/// The files of one hand-in: which are copies of which, and which is the one that counts.
#pragma once

#include <functional>

#include "runner/grade/intake.hpp"

namespace histeq::grade {

using Candidates = std::vector<const HandedFile*>;

/// The one of several files that is most likely meant.
struct Pick {
  const HandedFile* file = nullptr;  ///< That one.
  Candidates rivals = {};            ///< Others that differ from it, and are not plainly older.
  bool is_a_guess = false;           ///< Nothing speaks for it over some rival.
};

/// Borrows a hand-in's files.
class Inventory {
 public:
  /// `lab` is the folder where the stages belong, and `labs` is lab_folders().
  Inventory(const std::vector<HandedFile>& files, const GradingFolder& folder,
            const std::string& lab, const std::set<std::string>& labs);

  /// All that lie in no other lab's folder, and that no file includes by name.
  [[nodiscard]] const Candidates& free_files() const { return free_; }

  /// Those called `name` in any case of letters, and their numbered copies. A file that another
  /// includes under its own name is itself, and no copy.
  [[nodiscard]] Candidates named(const std::string& name) const;

  [[nodiscard]] bool is_for_another_lab(const HandedFile& file) const;

  /// The latest attempt, then the proper place, then the latest copy. `files` is not empty.
  [[nodiscard]] Pick pick(const Candidates& files, const std::string& name) const;

 private:
  std::string lab_;
  const std::set<std::string>& labs_;
  std::set<std::string> included_;
  std::map<std::string, Candidates> by_original_name_;
  Candidates free_;
};

/// Keeps those that `holds` for, unless that is none.
void prefer(Candidates& files, const std::function<bool(const HandedFile&)>& holds);

/// A path in small letters, as it was before Canvas, a browser or `submit` numbered its copies.
fs::path original_path(const fs::path& path);

/// The names of the course's labs, in small letters.
std::set<std::string> lab_folders();

/// A student may hand in a whole checkout, and most of what lies beside its labs/ is the kit's.
std::vector<HandedFile> without_the_kits(std::vector<HandedFile> files,
                                         const std::set<std::string>& labs);

}  // namespace histeq::grade
