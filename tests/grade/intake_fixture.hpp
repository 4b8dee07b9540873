// Reads made-up downloads for lab 02, and compiles nothing.
#pragma once

#include "common/base/archive.hpp"
#include "runner/grade/ledger.hpp"
#include "tests/support.hpp"

namespace histeq::grade {

using testing::ElementsAre;
using Files = std::map<std::string, std::string>;

class Intake : public testing::Test {
 protected:
  std::string zipped(const Files& files) {
    write_zip(folder_ / "made.zip", files);
    return read_file(folder_ / "made.zip");
  }

  std::string tarred(const std::string& shell) {
    fs::remove_all(folder_ / "tar");
    fs::create_directory(folder_ / "tar");
    EXPECT_TRUE(run({"env", "-C", folder_ / "tar", "sh", "-c", shell + " && tar czf ../made.tgz ."},
                    Seconds(60))
                    .succeeded);
    return read_file(folder_ / "made.tgz");
  }

  void read(const fs::path& download) {
    ledger_ = {};
    add(download);
  }

  void add(const fs::path& download, const IntakeOptions& options = {}) {
    ledger_.add(take_in_class(download, lab_, store_, options), download);
    grades_ = begin_grades(ledger_.hand_ins(), lab_, store_);
  }

  void read_folder_of(const Files& files) {
    for (const auto& [path, contents] : files) write_file(folder_ / "class" / path, contents);
    read(folder_ / "class");
  }

  void read_zip_of(const Files& files) {
    write_zip(folder_ / "class.zip", files);
    read(folder_ / "class.zip");
  }

  // "label: what 02/shared would be compiled from", or why it would not.
  std::vector<std::string> taken() {
    std::vector<std::string> lines;
    for (const Grade& grade : grades_) {
      const Choice& choice = grade.stages[0].choice;
      lines.push_back(grade.label + ": " +
                      (choice.submission
                           ? store_.kept(choice.submission->files.at("02_privatization/shared.cu"))
                           : choice.problem));
    }
    return lines;
  }

  fs::path folder_ = test_folder();
  Lab lab_ = select_lab(read_course(), "02");
  GradingFolder store_ = GradingFolder::open(folder_ / "out", lab_.name, 1);
  Ledger ledger_;
  std::vector<Grade> grades_;
};

}  // namespace histeq::grade
