#include "runner/report/documents.hpp"

#include "common/base/archive.hpp"
#include "common/base/errors.hpp"
#include "common/base/parallel.hpp"
#include "common/base/temporary_folder.hpp"
#include "common/base/text.hpp"
#include "runner/report/template.hpp"

namespace histeq::report {
namespace {

// pandoc takes a Word file's styles from another one, and its own defaults for what that lacks.
void write_word_styles(const fs::path& path) {
  const fs::path folder = template_folder() / "style/docx";
  Files parts;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) parts[entry.path().lexically_relative(folder)] = read_file(entry);
  }
  write_zip(path, parts, kFixedDate);
}

// Such as a picture of the student's that is not there. The options that pandoc 3 calls deprecated
// are the only ones that pandoc 2 has.
void pass_on_warnings(const std::string& output) {
  for (const std::string& line : split_lines(output)) {
    if (line.find("Deprecated") == line.npos) fmt::print(stderr, "pandoc: {}\n", line);
  }
}

}  // namespace

Files make_documents(const fs::path& folder, const Draft& draft) {
  const TemporaryFolder scratch;
  const fs::path style = template_folder() / "style";
  write_word_styles(scratch.path() / "styles.docx");
  write_file(scratch.path() / "report.md", draft.outline);
  write_file(scratch.path() / "analysis.md", draft.analysis);
  write_file(scratch.path() / "head.html",
             "<style>\n" + read_file(style / "report.css") + "</style>\n");
  // --columns decides whether tables take their widths from the Markdown, which only Word needs.
  // Its language is that of Latin text: with Chinese there, lines would break inside words.
  const std::vector<std::pair<std::string, Command>> formats{
      {"report.docx",
       {"--columns=1", "--dpi=130", "--metadata=lang=en-GB", "--reference-doc",
        scratch.path() / "styles.docx"}},
      {"report.html",
       {"--columns=9999", "--self-contained", "--mathml", "--toc", "--toc-depth=1", "--template",
        style / "report.html", "--include-in-header", scratch.path() / "head.html"}}};
  parallel_for(formats.size(), [&](std::size_t i) {
    const auto& [name, options] = formats[i];
    Command command{"HISTEQ_ANALYSIS=" + (scratch.path() / "analysis.md").string(),
                    "pandoc",
                    scratch.path() / "report.md",
                    "--lua-filter",
                    style / "analysis.lua",
                    "--from=markdown+east_asian_line_breaks",
                    "--number-sections",
                    "--wrap=none",
                    "--output",
                    scratch.path() / name};
    command.insert(command.end(), options.begin(), options.end());
    const Finished finished = run_in(folder, command);
    if (!finished.succeeded) {
      throw InputError("pandoc could not make {}. Look first at {}.\n{}", name,
                       display(folder / "analysis.md"), finished.output);
    }
    pass_on_warnings(finished.output);
  });
  Files documents;
  for (const auto& [name, options] : formats) documents[name] = read_file(scratch.path() / name);
  return documents;
}

}  // namespace histeq::report
