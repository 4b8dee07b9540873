#include "common/base/errors.hpp"
#include "common/base/interrupts.hpp"
#include "common/base/text.hpp"
#include "runner/cli/images.hpp"
#include "runner/cli/learning.hpp"
#include "runner/cli/measuring.hpp"
#include "runner/cli/run.hpp"
#include "runner/cli/teaching.hpp"

namespace histeq::cli {
namespace {

int run_command_line(int count, char** words) {
  std::string typed = "histeq";
  for (int i = 1; i < count; ++i) typed += " " + shell_word(words[i]);
  CommandLine line;
  add_demo(line);
  add_check(line);
  add_profile(line);
  const int own = add_run(line, {words, words + count});
  add_bench(line, typed);
  add_report(line, typed);
  add_equalize(line);
  add_edges(line);
  add_guidance(line);
  add_grade(line);
  add_export(line);
  add_unattended(line);
  const int status = line.run(own, words);
  // A full disk shows only now, and a script must not take half a result for the whole.
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
    throw InputError("cannot write to standard output: {}", std::strerror(errno));
  return status;
}

}  // namespace
}  // namespace histeq::cli

int main(int count, char** words) {
  histeq::finish_writes_when_interrupted();
  try {
    return histeq::cli::run_command_line(count, words);
  } catch (const std::bad_alloc&) {
    std::fputs("histeq: there is not enough memory for this input\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "histeq: %s\n", error.what());
  }
  return histeq::cli::kBadUsage;
}
